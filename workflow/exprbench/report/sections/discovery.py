"""KDVS: which biological functions separate the classes of each dataset."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from exprbench.report.figures import Figures, Picture
from exprbench.report.html_tables import Columns, Table
from exprbench.report.plots.discovery import error_figure, histogram_figure
from exprbench.report.plots.go_subgraph import MOST_TERMS, subgraph_figure
from exprbench.summary.kdvs_agreement import TOP
from exprbench.summary.summarise import Summary

_DOMAINS = {
    "BP": "biological processes",
    "MF": "molecular functions",
    "CC": "cellular components",
    "custom": "your gene sets",
}
_SPECIFIC = 0.05
_PAGE_BYTES, _OTHER_BYTES_PER_TARGET = 9e6, 0.36e6
_COUNT = ",.0f"

Tables = Mapping[str, pd.DataFrame]


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    if "kdvs" not in summary.experiment.config.analyses:
        return None
    settings = summary.experiment.config.kdvs
    figures.room = _PAGE_BYTES - _OTHER_BYTES_PER_TARGET * len(summary.tables.targets)
    datasets = [_dataset(summary, figures, name) for name in summary.experiment.targets]
    figures.room = math.inf
    agreement = summary.tables["kdvs_agreement"].copy()
    marked = [dataset["name"] for dataset in datasets if dataset["optimistic"]]
    agreement["optimistic"] = agreement["dataset_a"].isin(marked) | agreement["dataset_b"].isin(marked)
    columns: Columns = {
        "dataset_a": "Dataset",
        "dataset_b": "and",
        "positive": "Class",
        "domain": "Domain",
        "error_correlation": ("Correlation of errors", ".2f"),
        "both": ("Significant in both", _COUNT),
        "both_by_chance": ("by chance", _COUNT),
        "top_shared": (f"In both top {TOP}s", _COUNT),
        "top_by_chance": ("by chance", ".1f"),
    }
    return {
        "settings": settings.replace(shuffles=settings.shuffles_needed),
        "published": summary.experiment.config.protocol == "published",
        "custom": summary.experiment.config.gene_sets is not None,
        "specific": _SPECIFIC,
        "datasets": datasets,
        "agreement": Table(agreement, columns, file="tables/kdvs_agreement.tsv"),
    }


def _where(tables: Tables, **wanted: object) -> Tables:
    """Keep the rows with these values, in each table that has the column."""
    for column, value in wanted.items():
        tables = {name: t[t[column] == value] if column in t else t for name, t in tables.items()}
    return tables


def _dataset(summary: Summary, figures: Figures, name: str) -> dict[str, Any]:
    tables = summary.discovery[name]
    positives, questions = tables["summary"]["positive"].unique(), []
    for number, positive in enumerate(positives, 1):
        own = _where(tables, positive=positive)
        stem = f"kdvs/{name}/" + (f"class{number}_" if len(positives) > 1 else "")
        about = f"{name}, {positive}" if len(positives) > 1 else name
        lists = [
            _term_list(
                summary,
                figures,
                _where(own, domain=domain),
                f"kdvs/{name}",
                stem + domain,
                f"{about}, {_DOMAINS[domain]}",
            )
            | {"title": _DOMAINS[domain]}
            for domain in own["summary"]["domain"].unique()
        ]
        questions.append({"positive": positive, "lists": lists} | _comparator(own, f"kdvs/{name}"))
    terms = tables["terms"]
    return {
        "name": name,
        "classes": summary.checks[name].classes,
        "questions": questions,
        "analysed": not terms.empty,
        "significant": int(terms["significant"].sum()),
        "optimistic": bool(terms["optimistic"].any()),
    }


def _term_list(
    summary: Summary, figures: Figures, tables: Tables, folder: str, stem: str, about: str
) -> dict[str, Any]:
    overview = tables["summary"]
    if overview["status"].iloc[0] != "ok":
        return {"status": overview["status"].iloc[0]}
    first_mu = _where(tables, mu=overview["mu"].min())
    counts = first_mu["summary"].set_index("protocol").to_dict("index")
    terms = tables["terms"]
    significant = terms[terms["significant"]]
    shown = significant if len(significant) else terms
    columns: Columns = {
        "name": "Term",
        "term": "Id",
        "error": ("Error", ".2f"),
        "fdr": ("FDR", ".2f"),
        "random_error": ("Random sets' error", ".2f"),
        "random_p": ("p against them", "p"),
        "probes": ("Probes", _COUNT),
    }
    columns |= {"genes": "Leading genes"} if len(significant) else {}
    distinct = shown[shown["same_as"] == ""]
    return {
        "status": "ok",
        "own": counts[summary.experiment.config.protocol],
        "counts": counts,
        "specific": int((significant["random_p"] < _SPECIFIC).sum())
        if terms["random_p"].notna().any()
        else None,
        "drawn": min(int(terms["cluster"].notna().sum()), MOST_TERMS),
        "terms": Table(distinct, columns, 20 if len(significant) else 5, f"{folder}/terms.tsv"),
        **_pictures(summary, figures, {**first_mu, "l1l2_terms": tables["l1l2_terms"]}, stem, about),
    }


def _pictures(
    summary: Summary, figures: Figures, tables: Tables, stem: str, about: str
) -> dict[str, Picture | None]:
    terms, threshold = tables["terms"], summary.experiment.config.kdvs.max_error
    optimistic = bool(terms["optimistic"].any())
    pictures: dict[str, Picture | None] = {"subgraph": None, "histograms": None}
    pictures["errors"] = figures.add(
        f"{stem}_errors",
        error_figure(terms, tables["error_counts"], tables["l1l2_terms"], threshold),
        f"{about}: every term's error. Lower is better, and the dotted line is the threshold. Terms under "
        "the orange curve in the second panel do better than random genes. Any boxes span the middle half of "
        "the large terms, and their lines the middle 90%.",
        optimistic,
    )
    if len(tables["clusters"]):
        pictures["subgraph"] = figures.add(
            f"{stem}_subgraph",
            subgraph_figure(terms[terms["cluster"].notna()], tables["clusters"], tables["subgraph"]),
            f"{about}: where the significant terms (coloured) lie in the Gene Ontology. Grey dots are the "
            "broader terms above them. Each band is a cluster of terms with related meanings.",
            optimistic,
        )
    if len(tables["histograms"]):
        pictures["histograms"] = figures.add(
            f"{stem}_genes",
            histogram_figure(tables["histograms"]),
            f"{about}: the genes behind most significant terms. A large term selects among its probes; a "
            "small one keeps them all, so well-studied genes rank high there whatever their own signal.",
            optimistic,
        )
    return pictures


def _comparator(tables: Tables, folder: str) -> dict[str, Any]:
    rows, coverage, enrichment = tables["comparator"], tables["coverage"], tables["enrichment"]
    ran = rows[rows["error"].notna()]
    optimistic = bool(ran["optimistic"].any())
    enriched = enrichment[enrichment["enriched"].astype(bool)].sort_values(["q", "p"], kind="stable")
    enriched_columns: Columns = {
        "name": "Term",
        "collection": "From",
        "hits": ("Signature genes", _COUNT),
        "size": ("of", _COUNT),
        "q": ("Adjusted p", "p"),
    }
    coverage_columns: Columns = {
        "method": "Method",
        "domain": "Domain",
        "mu": ("mu", ".2g"),
        "unit": "List of",
        "found": ("Length", _COUNT),
        "coverage": ("Known ones found", ".0%"),
        "random_coverage": ("by a random list", ".0%"),
        "precision": ("Share of the list that is known", ".1%"),
    }
    measured = coverage[coverage["status"] == "ok"].assign(optimistic=optimistic)
    return {
        "signature": ran.iloc[0].to_dict() if len(ran) else None,
        "skipped": rows[(rows["status"] != "ok") & (rows["collection"] != "")].to_dict("records"),
        "enriched": Table(
            enriched.assign(optimistic=optimistic), enriched_columns, 10, f"{folder}/enrichment.tsv"
        ),
        "coverage": Table(measured, coverage_columns, file=f"{folder}/coverage.tsv"),
    }
