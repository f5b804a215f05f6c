"""Rank tests of every gene at once. `X` is samples by genes, and `y` holds 0, 1, ..."""

import numpy as np
from numba import njit

from exprbench.arrays import Floats, Ints
from exprbench.stats.selection import top_genes

_BLOCK_VALUES = 32_768  # a block of genes stays in the processor's cache while it is sorted


@njit(cache=True)
def _tag(X: Floats, y: Ints, first: int, mask: int, block: Floats) -> None:
    """Copy genes into the rows of `block`, with each value's class in its last bits."""
    bits = block.view(np.int64)
    for gene in range(len(block)):
        for sample in range(len(y)):
            block[gene, sample] = X[sample, first + gene] + 0.0  # turns -0.0 into 0.0
        for sample in range(len(y)):
            bits[gene, sample] = (bits[gene, sample] & ~mask) | y[sample]


@njit(cache=True)
def _sum_ranks(bits: Ints, mask: int, sums: Ints, ties: Ints) -> None:
    """From sorted tagged rows, add up each class's 2 * midrank - (n + 1), and t^3 - t over runs of ties."""
    n = bits.shape[1]
    for gene in range(len(bits)):
        row = bits[gene]
        start = 0
        while start < n:
            stop = start + 1
            while stop < n and (row[stop] | mask) == (row[start] | mask):
                stop += 1
            if stop == start + 1:
                sums[gene, row[start] & mask] += start + stop - n
            else:
                for position in range(start, stop):
                    sums[gene, row[position] & mask] += start + stop - n
                ties[gene] += (stop - start) ** 3 - (stop - start)
            start = stop


def kruskal_wallis(X: Floats, y: Ints) -> Floats:
    """Return each gene's H, corrected for ties, or NaN for a constant gene.

    For two classes H is the square of the Wilcoxon rank-sum test's z. The class travels in the last
    bits of each value, since NumPy sorts values several times faster than it sorts positions.
    Values that differ only in those bits (the 16th digit, for two classes) count as tied.
    """
    X, y = np.ascontiguousarray(X, dtype=np.float64), y.astype(np.int64)
    n, n_genes = X.shape
    sizes = np.bincount(y)
    mask = (1 << (len(sizes) - 1).bit_length()) - 1
    sums, ties = np.zeros((n_genes, len(sizes)), dtype=np.int64), np.zeros(n_genes, dtype=np.int64)
    buffer = np.empty((max(_BLOCK_VALUES // n, 8), n))
    for first in range(0, n_genes, len(buffer)):
        block = buffer[: n_genes - first]
        _tag(X, y, first, mask, block)
        block.sort(axis=1)
        _sum_ranks(block.view(np.int64), mask, sums[first:], ties[first:])
    between = np.einsum("gc,c->g", sums.astype(np.float64) ** 2, 1 / np.maximum(sizes, 1))
    spread = n**3 - n - ties
    return 3 * (n - 1) * between / np.where(spread > 0, spread, np.nan)


def top_genes_by_rank_test(X: Floats, y: Ints, count: int | None) -> Ints:
    """Return the `count` best genes that vary, best first, or for None every column in its order."""
    if count is None:
        return np.arange(X.shape[1])
    statistic = kruskal_wallis(X, y)
    varying = np.flatnonzero(~np.isnan(statistic))
    return varying[top_genes(statistic[varying], count)]
