"""Turning expression values into items, each an interval of one gene."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Floats, Ints

# A share of a gene's range. Centring rounds values, and must not part equal ones or move one across a cut.
_TOLERANCE = 1e-9
_BLOCK_GENES = 1024


class Intervals(NamedTuple):
    """Item `i` is `low[i] <= gene[i] < high[i]`. Items are in order of gene, then of value."""

    gene: Ints
    low: Floats
    high: Floats
    tolerance: Floats  # per gene

    def encode(self, X: Floats) -> Ints:
        """Return the item of each value, or -1 where it lies in no interval."""
        starts = np.searchsorted(self.gene, np.arange(X.shape[1] + 1))
        items = np.full(X.shape, -1, dtype=np.int32)
        for gene, (first, stop) in enumerate(pairwise(starts.tolist())):
            if first < stop:
                values = X[:, gene] + self.tolerance[gene]
                item = first + self.high[first : stop - 1].searchsorted(values, side="right")
                items[:, gene] = np.where((self.low[item] <= values) & (values < self.high[item]), item, -1)
        return items


def _distinct_values(X: Floats, y: Ints, tolerance: Floats) -> tuple[Ints, Floats, Floats]:
    """Return the gene, the value and class 1's share of its samples, for each distinct value in order."""
    blocks = []
    for first in range(0, X.shape[1], _BLOCK_GENES):
        genes = slice(first, first + _BLOCK_GENES)
        order = X[:, genes].T.argsort(axis=1)
        values = np.take_along_axis(X[:, genes].T, order, axis=1)
        is_new = np.ones(values.shape, dtype=bool)
        is_new[:, 1:] = values[:, 1:] - values[:, :-1] > 2 * tolerance[genes, None]
        starts = np.flatnonzero(is_new)
        share = np.add.reduceat(y[order].ravel(), starts) / np.diff(starts, append=values.size)
        blocks.append(((first + starts // len(X)).astype(np.int32), values.ravel()[starts], share))
    gene, value, share = map(np.concatenate, zip(*blocks, strict=True))
    return gene, value, share


def _id3_cuts(X: Floats, y: Ints, tolerance: Floats) -> tuple[Ints, Floats]:
    """Cut between neighbouring values whose class shares differ.

    That is where ID3's recursion ends up. It goes on while any cut lowers the entropy, so until all
    values of an interval have one share; and as entropy is concave, no best cut parts two such values.
    """
    gene, value, share = _distinct_values(X, y, tolerance)
    before = np.flatnonzero((gene[1:] == gene[:-1]) & (share[1:] != share[:-1]))
    return gene[before], (value[before] + value[before + 1]) / 2


def _equal_width_cuts(X: Floats, n_bins: int) -> tuple[Ints, Floats]:
    cuts = np.linspace(X.min(axis=0), X.max(axis=0), n_bins + 1, axis=1)[:, 1:-1]
    return np.repeat(np.arange(X.shape[1]), n_bins - 1), cuts.ravel()


def discretise(X: Floats, y: Ints, discretiser: str, n_bins: int, min_size: float) -> Intervals:
    """Find the intervals, at least `min_size` wide, of the genes that vary.

    Under "none" each distinct value is an item, whatever `min_size` is.
    """
    tolerance = _TOLERANCE * np.ptp(X, axis=0)
    if discretiser == "none":
        gene, low, _ = _distinct_values(X, y, tolerance)
        high = low + 2 * tolerance[gene]
        keep = high > low
    else:
        cut_gene, cuts = _id3_cuts(X, y, tolerance) if discretiser == "id3" else _equal_width_cuts(X, n_bins)
        gene = np.repeat(np.arange(X.shape[1]), np.bincount(cut_gene, minlength=X.shape[1]) + 1)
        low, high = np.full(len(gene), -np.inf), np.full(len(gene), np.inf)
        below = np.arange(len(cuts)) + cut_gene
        high[below] = low[below + 1] = cuts
        keep = (high - low >= min_size - tolerance[gene]) & (tolerance[gene] > 0)
    return Intervals(gene[keep], low[keep], high[keep], tolerance)
