"""Semantic similarity of GO terms (Wang et al. 2007, Bioinformatics 23:1274)."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from exprbench.arrays import Floats

_ROWS_AT_ONCE = 256


def wang_similarity(
    terms: Sequence[str],
    parents: Callable[[str], Mapping[str, str]],
    is_a_weight: float = 0.8,
    part_of_weight: float = 0.6,
) -> Floats:
    """Return the similarity of every pair of terms, given each term's parents and their relations.

    An ancestor contributes to a term the largest product of edge weights on a path between them.
    Two terms' similarity is the share of all their contributions that comes from common ancestors.
    """
    weights = {"is_a": is_a_weight, "part_of": part_of_weight}
    column_of: dict[str, int] = {}

    @cache
    def contributions(term: str) -> dict[int, float]:
        found = {column_of.setdefault(term, len(column_of)): 1.0}
        for parent, relation in parents(term).items():
            for ancestor, value in contributions(parent).items():
                found[ancestor] = max(found.get(ancestor, 0.0), weights[relation] * value)
        return found

    rows = [contributions(term) for term in terms]
    values = csr_array(
        (
            [value for row in rows for value in row.values()],
            [ancestor for row in rows for ancestor in row],
            np.cumsum([0, *map(len, rows)]),
        ),
        shape=(len(terms), len(column_of)),
    )
    is_ancestor = csr_array((np.ones(values.nnz), values.indices, values.indptr), shape=values.shape)
    totals = values.sum(axis=1)
    shares = np.empty((len(terms), len(terms)))
    for start in range(0, len(terms), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        shares[:, block] = (
            values @ is_ancestor[block].T.toarray(order="C") / (totals[:, None] + totals[block])
        )
    return shares + shares.T
