"""The classic route, one signature and then enrichment, and its comparison with KDVS on known genes."""

from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from exprbench.data.locations import local_path
from exprbench.discovery.chunks import FOLDS
from exprbench.discovery.collected import Collected, read_result
from exprbench.discovery.coverage import coverage, read_gene_list, terms_of_genes
from exprbench.discovery.enrichment import enrichment, testable_sets
from exprbench.discovery.findings import probe_table
from exprbench.discovery.nested import Procedure, cross_validate
from exprbench.discovery.target import NO_TERMS, Catalogue, GeneSets, Settings, Target, set_name
from exprbench.methods.kdvs.sets import ColumnSets
from exprbench.ontology.gmt import read_gmt


def signature(target: Target, positive: str, settings: Settings) -> tuple[pd.DataFrame, float]:
    """Run l1l2 on all probes. Return those selected often enough at the largest mu, and the error."""
    usual = Procedure.of(settings, settings["protocol"])
    tuner = replace(usual.tuner, small_size=0)
    procedure = replace(usual, tuner=tuner, mus=usual.mus[-1:], outer_folds=settings["signature_folds"])
    everything, seed = ColumnSets.of([range(len(target.rows))]), [settings["seed"], FOLDS]
    outcome = cross_validate(target.rows, target.signs(positive), target.groups, everything, procedure, seed)
    probes = probe_table(target, positive).assign(frequency=outcome.frequency[:, 0])
    chosen = probes[probes["frequency"] >= settings["signature_frequency"]]
    return chosen.sort_values("frequency", ascending=False, kind="stable"), outcome.figure("error").item()


def _collections(catalogue: Catalogue, settings: Settings) -> Iterator[tuple[str, GeneSets, dict[str, str]]]:
    """Yield the label, sets and set names of each collection to test: the experiment's, then others."""
    for domain in catalogue.domains():
        sets = catalogue.gene_sets(domain, propagate=True)
        yield domain, sets, {term: catalogue.name(term) for term in sets}
    for label, ref in settings["enrichment_sets"].items():
        sets, descriptions = read_gmt(local_path(ref))
        yield label, sets, {term: set_name(term, text) for term, text in descriptions.items()}


def compare(target: Target, catalogue: Catalogue, settings: Settings, folder: Path) -> Collected:
    """Return the tables named in `files.COMPARATOR_TABLES`. `folder` holds those from `rank_terms`."""
    tables, measured = Collected(), set(target.features["symbol"].dropna())
    ref = settings["benchmark_genes"]
    known = read_gene_list(ref, measured) if ref and measured else None
    for positive in target.positives:
        if (status := target.status(positive)) != "ok":
            for table in ("comparator", "coverage"):
                tables.add(table, {"status": status}, positive=positive)
            continue
        genes, enriched = _add_comparator(tables, target, catalogue, settings, positive, measured)
        add_coverage = partial(tables.add, "coverage", positive=positive, status="ok")
        if known is None:
            tables.add("coverage", {"status": "not run: no file in kdvs.benchmark_genes"}, positive=positive)
            continue
        known_terms, tested = set[str](), set[str]()
        for domain in catalogue.domains():
            known_terms |= terms_of_genes(known, catalogue.gene_sets(domain, propagate=False))
            tested.update(testable_sets(catalogue.gene_sets(domain, propagate=True), measured))
        add_coverage(coverage(genes, known, measured), method="enrichment", unit="genes")
        add_coverage(coverage(enriched & tested, known_terms, tested), method="enrichment", unit="terms")
        for place, figures in _kdvs_coverage(target, catalogue, settings, folder, positive, known):
            add_coverage(figures, method="kdvs", **place)
    return tables


def _kdvs_coverage(
    target: Target, catalogue: Catalogue, settings: Settings, folder: Path, positive: str, known: Set[str]
) -> Iterator[tuple[dict[str, object], dict[str, float]]]:
    """Yield the coverage of genes and of terms for each domain and mu."""
    summary, *lists = (read_result(folder, name) for name in ("summary", "unified_terms", "variables"))
    own = (summary["positive"] == positive) & (summary["protocol"] == settings["protocol"])
    for domain, mu in summary.loc[own & (summary["status"] == "ok"), ["domain", "mu"]].itertuples(
        index=False
    ):
        terms, probes = (
            table[(table["positive"] == positive) & (table["domain"] == domain) & (table["mu"] == mu)]
            for table in lists
        )
        gene_sets = catalogue.gene_sets(domain, settings["propagate"])
        tested = target.terms[target.terms["domain"] == domain]
        annotated = target.features["symbol"].iloc[target.sets.take(tested["set"].to_numpy()).columns]
        for unit, found, benchmark, candidates in (
            ("genes", probes["symbol"], known, annotated),
            ("terms", terms["term"], terms_of_genes(known, gene_sets), tested["term"]),
        ):
            figures = coverage(set(found.tolist()), benchmark, set(candidates.tolist()))
            yield {"domain": domain, "mu": mu, "unit": unit}, figures


def _add_comparator(
    tables: Collected,
    target: Target,
    catalogue: Catalogue,
    settings: Settings,
    positive: str,
    measured: Set[str],
) -> tuple[set[str], set[str]]:
    """Add one class's signature and enrichment; return the signature's genes and the enriched terms."""
    probes, error = signature(target, positive, settings)
    tables.add("signature", probes, positive=positive)
    genes, enriched = set(probes["symbol"].dropna()), set[str]()
    optimistic = settings["protocol"] == "published" or settings["prefiltered"]
    about = {"positive": positive, "error": error, "optimistic": optimistic}
    for label, sets, names in _collections(catalogue, settings):
        found = enrichment(genes, sets, measured)
        found = found.assign(name=found["term"].map(names), enriched=found["q"] < settings["enrichment_fdr"])
        tables.add("enrichment", found, positive=positive, collection=label)
        enriched.update(found.loc[found["enriched"], "term"])
        tested = len(testable_sets(sets, measured))
        counts = {
            "probes": len(probes),
            "genes": len(genes),
            "terms": tested,
            "enriched": found["enriched"].sum(),
        }
        tables.add("comparator", counts, **about, collection=label, status="ok" if tested else NO_TERMS)
    if not any("kegg" in label.lower() for label in settings["enrichment_sets"]):
        status = "not run: no file in kdvs.enrichment_sets"
        tables.add("comparator", {"collection": "KEGG", "status": status}, positive=positive)
    return genes, enriched
