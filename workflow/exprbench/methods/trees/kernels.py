"""The compiled loops of the forest and of C4.5.

Each gene is ranked once. A node then orders its samples by marking their ranks in a bit set, with no
sorting. A *count* packs two numbers, so that one addition updates both: samples in its low 32 bits,
and positives in its high ones.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, register_jitable

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.methods.scorers.trees import LEAF

GAIN_TOLERANCE = 1e-6  # closer gains tie, and the first wins
_SAMPLES = 2**32 - 1
_GENES_PER_BLOCK = 512


def _count_trailing_zeros(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


_trailing_zeros: Any = intrinsic(_count_trailing_zeros)  # one processor instruction


def rank_genes(X: Floats) -> Ints:
    """Return genes by samples: how many distinct values of the gene lie below the sample's."""
    if len(X) > 2**16:
        raise CannotFit("more than 65,536 samples")
    ranks = np.empty(X.shape[::-1], dtype=np.uint16)
    for start in range(0, X.shape[1], _GENES_PER_BLOCK):
        block = slice(start, start + _GENES_PER_BLOCK)
        values = X[:, block].T.copy()
        _write_ranks(values, values.argsort(axis=1), ranks[block])
    return ranks


@njit(cache=True)
def _write_ranks(values: Floats, order: Ints, ranks: Ints) -> None:
    for gene in range(len(values)):
        rank, previous = 0, values[gene, order[gene, 0]]
        for position in range(values.shape[1]):
            sample = order[gene, position]
            rank += values[gene, sample] > previous
            ranks[gene, sample] = rank
            previous = values[gene, sample]


@njit(cache=True, inline="always")
def _accumulate(ranks: Ints, gene: int, members: Ints, counts: Ints, work: Ints) -> int:
    """Return how many distinct values a gene has in a node.

    Row 0 of `work` receives their ranks in order, and row 1 the count up to each.
    Rows 2 and 3 are scratch space, zero before and after.
    """
    for sample in members:
        rank = ranks[gene, sample]
        work[2, rank] += counts[sample]
        work[3, rank >> 6] |= 1 << (rank & 63)
    n_values, running = 0, 0
    for word in range((ranks.shape[1] + 63) >> 6):
        bits = work[3, word]
        work[3, word] = 0
        while bits:
            # Unsigned positions spare numba its check for negative ones.
            marked = np.uint64(64 * word + _trailing_zeros(bits))
            bits &= bits - 1
            running += work[2, marked]
            work[2, marked] = 0
            work[0, np.uint64(n_values)] = marked
            work[1, np.uint64(n_values)] = running
            n_values += 1
    return n_values


@njit(cache=True, inline="always")
def _entropy(count: int, n_log_n: Floats) -> float:
    """Return the class entropy times the number of samples."""
    samples, positives = count & _SAMPLES, count >> 32
    return (
        n_log_n[np.uint64(samples)] - n_log_n[np.uint64(positives)] - n_log_n[np.uint64(samples - positives)]
    )


@njit(cache=True)
def best_entropy_cuts(
    ranks: Ints, y: Ints, members: Ints, min_side: float, n_log_n: Floats
) -> tuple[Floats, Ints]:
    """Return each gene's best gain in bits, less the cost of naming the cut, and the samples below it.

    `n_log_n[k]` is k log2(k). Cuts that leave fewer than `min_side` samples on a side do not count.
    """
    counts = np.zeros(len(y), np.int64)
    total = 0
    for sample in members:
        counts[sample] = 1 + (y[sample] << 32)
        total += counts[sample]
    size, before = len(members), _entropy(total, n_log_n)
    work = np.zeros((4, len(y)), np.int64)
    gains, sizes_below = np.zeros(len(ranks), np.float64), np.zeros(len(ranks), np.int64)
    for gene in range(len(ranks)):
        best, best_below, n_cuts = 0.0, 0, 0
        for cut in range(_accumulate(ranks, gene, members, counts, work) - 1):
            below = work[1, cut]
            if min_side <= below & _SAMPLES <= size - min_side:
                n_cuts += 1
                gain = before - _entropy(below, n_log_n) - _entropy(total - below, n_log_n)
                if gain > best + GAIN_TOLERANCE * size:
                    best, best_below = gain, below
        if n_cuts:
            gains[gene] = (best - n_log_n[n_cuts] / n_cuts) / size
            sizes_below[gene] = best_below & _SAMPLES
    return gains, sizes_below


@register_jitable  # under njit, an argument that starts as 0 would compile it twice
def _best_gini_cut(
    ranks: Ints,
    members: Ints,
    counts: Ints,
    total: int,
    gene_order: Ints,
    n_tried: int,
    work: Ints,
    rng: np.random.Generator,
) -> tuple[int, int, float]:
    """Return a gene, the last rank below its cut, and the fall in Gini impurity times the node's size.

    Draws go on past `n_tried` until a gene varies.
    """
    size, positives = total & _SAMPLES, total >> 32
    best_gene, best_rank, best = LEAF, 0, -1.0
    for draw in range(len(gene_order)):
        if draw >= n_tried and best_gene != LEAF:
            break
        pick = draw + int(rng.random() * (len(gene_order) - draw))
        gene = gene_order[pick]
        gene_order[pick], gene_order[draw] = gene_order[draw], gene
        for cut in range(_accumulate(ranks, gene, members, counts, work) - 1):
            below = work[1, cut] & _SAMPLES
            # With two classes, the fall in Gini impurity is proportional to excess^2 / spread.
            excess = float((work[1, cut] >> 32) * size - below * positives)
            spread = below * (size - below)
            if excess * excess > best * spread:
                best_gene, best_rank, best = gene, work[0, cut], excess * excess / spread
    return best_gene, best_rank, 2 * best / size


@njit(cache=True)
def grow_gini_tree(
    X: Floats, ranks: Ints, y: Ints, copies: Ints, gene_order: Ints, n_tried: int, rng: np.random.Generator
) -> tuple[tuple[Ints, Floats, Ints], Floats]:
    """Grow a full tree on `copies` of each sample. Genes are drawn by shuffling `gene_order` in place.

    Return each node's gene, value and lower child, and apart from those its fall in impurity.
    The upper child follows the lower. The value is the threshold or, in a leaf, the share of positives.
    """
    counts, members = np.zeros(len(y), np.int64), np.zeros(len(y), np.uint64)
    genes, children = np.zeros(2 * len(y), np.int64), np.zeros(2 * len(y), np.int64)
    values, falls = np.zeros(2 * len(y), np.float64), np.zeros(2 * len(y), np.float64)
    starts, stops = np.zeros(2 * len(y), np.int64), np.zeros(2 * len(y), np.int64)
    work = np.zeros((4, len(y)), np.int64)
    for sample in range(len(y)):
        if copies[sample]:
            counts[sample] = copies[sample] * (1 + (y[sample] << 32))
            members[stops[0]] = sample
            stops[0] += 1

    node, n_nodes = 0, 1
    while node < n_nodes:
        here = members[starts[node] : stops[node]]
        total = 0
        for sample in here:
            total += counts[sample]
        gene, rank = LEAF, 0
        values[node] = (total >> 32) / (total & _SAMPLES)
        if 0 < values[node] < 1:
            gene, rank, falls[node] = _best_gini_cut(
                ranks, here, counts, total, gene_order, n_tried, work, rng
            )
        genes[node] = gene
        if gene != LEAF:
            n_below, low, high = 0, -np.inf, np.inf
            for position in range(len(here)):
                sample = here[position]
                if ranks[gene, sample] <= rank:
                    here[position], here[n_below] = here[n_below], sample
                    n_below += 1
                    low = max(low, X[sample, gene])
                else:
                    high = min(high, X[sample, gene])
            middle = (low + high) / 2
            values[node], children[node] = middle if middle < high else low, n_nodes
            starts[n_nodes], stops[n_nodes] = starts[node], starts[node] + n_below
            starts[n_nodes + 1], stops[n_nodes + 1] = stops[n_nodes], stops[node]
            n_nodes += 2
        node += 1
    return (genes[:n_nodes], values[:n_nodes], children[:n_nodes]), falls[:n_nodes]
