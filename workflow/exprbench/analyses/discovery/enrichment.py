"""Which gene sets hold more of a gene list than chance would give them."""

from collections import defaultdict
from collections.abc import Set

import numpy as np
import pandas as pd
from goatools.go_enrichment import GOEnrichmentRecord, GOEnrichmentStudy
from goatools.obo_parser import GOTerm
from scipy.stats import false_discovery_control

from exprbench.analyses.discovery.target import GeneSets

_MIN_HITS = 2


def testable_sets(gene_sets: GeneSets, measured: Set[str]) -> dict[str, set[str]]:
    """Cut the sets down to the measured genes, and drop those too small to be enriched."""
    cut = {term: {gene for gene in genes if gene in measured} for term, genes in gene_sets.items()}
    return {term: genes for term, genes in cut.items() if len(genes) >= _MIN_HITS}


def _fisher_tests(genes: Set[str], gene_sets: GeneSets, background: Set[str]) -> list[GOEnrichmentRecord]:
    """Give goatools the sets as terms without parents, so that GO and GMT sets take one route."""
    terms_of, ontology = defaultdict(set), {}
    for term, members in gene_sets.items():
        ontology[term] = GOTerm()
        ontology[term].id = ontology[term].item_id = term
        for gene in members:
            terms_of[gene].add(term)
    study = GOEnrichmentStudy(
        background, dict(terms_of), ontology, propagate_counts=False, alternative="greater", log=None
    )
    return study.get_pval_uncorr(genes, log=None)


def enrichment(genes: Set[str], gene_sets: GeneSets, measured: Set[str]) -> pd.DataFrame:
    """Return the sets with at least two hits, with the hypergeometric upper tail `p` and its adjusted `q`.

    The background is the measured genes that are in any set. Sets with fewer hits count as tests
    with p = 1, since leaving them out after seeing the list would make every q too small.
    """
    background = measured & set().union(*gene_sets.values())
    tested = testable_sets(gene_sets, background)
    hit = {term: members for term, members in tested.items() if len(members & genes) >= _MIN_HITS}
    rows = [
        (
            record.GO,
            record.study_count,
            record.pop_count,
            record.p_uncorrected,
            ", ".join(sorted(record.study_items)),
        )
        for record in (_fisher_tests(genes, hit, background) if hit else [])
    ]
    table = pd.DataFrame(rows, columns=["term", "hits", "size", "p", "genes"]).sort_values(["p", "term"])
    all_p = np.concatenate([table["p"].to_numpy(dtype=float), np.ones(len(tested) - len(table))])
    return table.assign(q=false_discovery_control(all_p)[: len(table)])
