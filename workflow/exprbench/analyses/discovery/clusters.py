"""Group significant GO terms by meaning, and find the part of the ontology that holds them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from exprbench.arrays import Floats, Ints
from exprbench.ontology.go import GeneOntology
from exprbench.ontology.resnik import information_content, resnik_similarity, terms_below


def distances(similarity: Floats) -> Floats:
    """Return 1 - similarity / its maximum, in SciPy's condensed form."""
    distance = squareform(similarity, checks=False)
    distance /= -(similarity.max() or 1)
    distance += 1
    return distance


def cluster_numbers(distance: Floats, method: str, cut: float) -> Ints:
    """Return each term's cluster, numbered from 1 by falling size, then by its first term."""
    if not len(distance):
        return np.ones(1, dtype=np.int64)
    if method == "average":
        found = fcluster(linkage(distance, "average"), cut, "distance")
    else:
        found = fcluster(linkage(distance, "single"), cut, "inconsistent")
    _, first, cluster_of, sizes = np.unique(found, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[cluster_of] + 1


def _theme(terms: Sequence[str], go: GeneOntology, content: Mapping[str, float]) -> str:
    """Return the most specific term that covers more than half of `terms`."""
    below = terms_below(terms, go.ancestors)
    covering = [holder for holder in sorted(below) if 2 * len(below[holder]) > len(terms)]
    return max(covering, key=lambda holder: (content[holder], len(go.ancestors(holder))), default=terms[0])


def cluster_terms(
    terms: Sequence[str], go: GeneOntology, domain: str, method: str, cut: float
) -> tuple[Ints, pd.DataFrame]:
    """Cluster one domain's terms, given best first. Return each one's cluster, and a table of them."""
    content = information_content(go.gene_sets(domain, propagate=False), go.ancestors)
    numbers = cluster_numbers(distances(resnik_similarity(terms, go.ancestors, content)), method, cut)
    rows = []
    for number, members in pd.Series(terms).groupby(numbers):
        theme, best = _theme(members.tolist(), go, content), members.iloc[0]
        rows.append((number, len(members), theme, go.name(theme), best, go.name(best)))
    return numbers, pd.DataFrame(
        rows, columns=["cluster", "terms", "theme", "theme_name", "best", "best_name"]
    )


def subgraph(terms: Sequence[str], go: GeneOntology) -> pd.DataFrame:
    """Return the edges among `terms` and all their ancestors."""
    edges = [
        (term, go.name(term), parent, go.name(parent), relation)
        for term in sorted(terms_below(terms, go.ancestors))
        for parent, relation in go.parents(term).items()
    ]
    return pd.DataFrame(edges, columns=["term", "name", "parent", "parent_name", "relation"])
