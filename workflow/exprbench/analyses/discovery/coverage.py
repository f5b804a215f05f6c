"""How much of a list of known disease genes, and of their terms, a method finds."""

from collections.abc import Set

import numpy as np

from exprbench.analyses.discovery.target import GeneSets


def terms_of_genes(genes: Set[str], gene_sets: GeneSets) -> set[str]:
    return {term for term, members in gene_sets.items() if not genes.isdisjoint(members)}


def coverage(found: Set[str], benchmark: Set[str], candidates: Set[str]) -> dict[str, float]:
    """Compare `found` with a benchmark, and with a list as long drawn at random from the `candidates`."""
    shared = len(found & benchmark)
    expected = len(found) * len(candidates & benchmark) / max(len(candidates), 1)
    return {
        "found": len(found),
        "benchmark": len(benchmark),
        "shared": shared,
        "coverage": shared / len(benchmark) if benchmark else np.nan,
        "random_coverage": expected / len(benchmark) if benchmark else np.nan,
        "precision": shared / len(found) if found else np.nan,
    }
