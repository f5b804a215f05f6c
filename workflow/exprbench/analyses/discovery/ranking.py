"""Turn a dataset's scored chunks into the tables of terms, probes and clusters."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from exprbench.analyses.discovery import TERM_TABLES
from exprbench.analyses.discovery.chunks import PROTOCOLS, Chunk, join_chunks
from exprbench.analyses.discovery.clusters import cluster_terms, subgraph
from exprbench.analyses.discovery.tables import Tables
from exprbench.analyses.discovery.target import Target
from exprbench.analyses.discovery.term_list import TermList, probe_table
from exprbench.config.kdvs import DiscoverySettings
from exprbench.ontology.library import CUSTOM, GeneSetLibrary


def rank_terms(
    target: Target, settings: DiscoverySettings, chunks: Sequence[Chunk]
) -> dict[str, pd.DataFrame]:
    """Return the tables named in `TERM_TABLES`. Only the summary shows the other protocol."""
    tables, library = Tables(), target.library
    for positive, domain in product(target.positives, library.domains(settings.domains)):
        place = {"positive": positive, "domain": domain}
        if (status := target.status(positive, domain)) != "ok":
            tables.add("summary", {"protocol": settings.protocol, "status": status}, **place)
            continue
        probes = probe_table(target, positive)
        for protocol in sorted(PROTOCOLS, key=lambda name: name != settings.protocol):
            evidence = join_chunks(target, chunks, positive, protocol)
            for level in range(evidence.observed.metrics.shape[1]):
                found = TermList(target, settings, evidence, positive, domain, protocol, level)
                tables.add("summary", found.summary(), **place, mu=found.mu, protocol=protocol, status=status)
                if protocol == settings.protocol:
                    _add_lists(tables, found, probes)
                    if level == 0:
                        _add_terms(tables, found, library)
    return tables.finished(TERM_TABLES)


def _add_lists(tables: Tables, found: TermList, probes: pd.DataFrame) -> None:
    place = {"positive": found.positive, "domain": found.domain, "mu": found.mu}
    by_error = found.terms.sort_values(["error", "margin"], ascending=[True, False], kind="stable")
    tables.add("unified_terms", by_error[by_error["significant"]], **place)
    tables.add("l1l2_terms", by_error[by_error["model"] == "l1l2"], **place)
    tables.add("error_counts", found.error_counts(), **place)
    tables.add("variables", found.variables(probes), **place)
    tables.add("histograms", found.histograms(probes), **place)


def _add_terms(tables: Tables, found: TermList, library: GeneSetLibrary) -> None:
    place, settings = {"positive": found.positive, "domain": found.domain}, found.settings
    terms = found.terms.assign(genes=found.terms["term"].map(found.leading_genes()))
    best = found.significant["term"].tolist()[: settings.max_clustered]
    if best and found.domain != CUSTOM:
        numbers, clusters = cluster_terms(
            best, library.go, found.domain, settings.clustering, settings.cluster_cut
        )
        terms["cluster"] = pd.Series(numbers, dtype="Int64")  # these are the first rows
        tables.add("clusters", clusters, **place)
        tables.add("subgraph", subgraph(best, library.go), **place)
    tables.add("terms", terms, **place)
