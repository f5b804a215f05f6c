"""RL's beam search. The samples that an item or a rule matches are a bitset, in 64-bit words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from exprbench.arrays import Bools, Floats, Ints
from exprbench.methods.rule_learning.items import NO_ITEM, Rules

Bitsets = NDArray[np.uint64]

_SMOOTHING = 3  # the number of classes plus one
_ROUNDING = 1e-9

# Of the samples matched inside (tp) and outside (fp) the rule's class, and those groups' sizes.
CERTAINTY_FACTORS: dict[str, Callable[[Ints, Ints, Ints, Ints], Floats]] = {
    "ppv": lambda tp, fp, pos, neg: tp / (tp + fp),
    "yates": lambda tp, fp, pos, neg: (20 * tp + np.sign(tp - fp)) / (20 * (tp + fp)),
    "normalised": lambda tp, fp, pos, neg: tp * neg / (tp * neg + fp * pos),
    "laplace": lambda tp, fp, pos, neg: (tp + 1) / (tp + fp + _SMOOTHING),
    "laplace_prior": lambda tp, fp, pos, neg: (
        (tp * (pos + neg) + _SMOOTHING * pos) / ((tp + fp + _SMOOTHING) * (pos + neg))
    ),
}


@dataclass(frozen=True)
class Criteria:
    """The search's settings, as `RLClassifier` documents them."""

    certainty: str
    min_cf: float
    max_fp: float
    min_tp: float
    min_coverage: int
    max_items: int
    inductive_strengthening: int
    beam_width: int


def search_rules(
    holding: Bools, genes: Ints, y: Ints, criteria: Criteria, priors: Rules | None = None
) -> tuple[Rules, Floats]:
    """Return the accepted rules, in order of acceptance, and their certainty factors.

    `holding` is samples by items, and `genes` gives each item's gene, in ascending order.
    """
    search = _Search(holding, genes, y, criteria)
    every_item = np.arange(len(genes))
    candidates = [Rules.for_both_classes(every_item[:, None], np.full(len(genes), -1))]
    if priors is not None:
        # Judged first, good priors claim samples that better target rules would otherwise take.
        candidates.insert(0, search.judge(priors.take(priors.lengths() <= criteria.max_items)))
    beam = search.judge(Rules.join(candidates))
    while len(beam.labels) and search.n_uncovered() > 1:
        beam = search.specialise(beam)
    return Rules.join(search.accepted), np.concatenate(search.certainties)


class _Search:
    """The model so far, and the samples that it has yet to cover."""

    def __init__(self, holding: Bools, genes: Ints, y: Ints, criteria: Criteria) -> None:
        self.genes, self.criteria = genes, criteria
        self.class_sizes = np.bincount(y, minlength=2)
        self.class_bits = _pack(np.column_stack([y == 0, y == 1]))
        self.uncovered = self.class_bits[0] | self.class_bits[1]
        self.item_bits = np.vstack([_pack(holding), self.uncovered])  # NO_ITEM matches every sample
        self.accepted: list[Rules] = []
        self.certainties: list[Floats] = []
        self.closed = Rules.join([])  # accepted or already extended, so never taken up again

    def n_uncovered(self) -> int:
        return int(np.bitwise_count(self.uncovered).sum())

    def judge(self, rules: Rules) -> Rules:
        """Accept the good rules, and return the best of the others as the new beam."""
        rules = rules.take(rules.distinct())
        return self._pass(rules, np.array([NO_ITEM]), np.zeros(len(rules.labels), dtype=np.int64))

    def specialise(self, beam: Rules) -> Rules:
        """Judge each beam rule with one more item: one that the beam uses, of a later gene."""
        self.closed = Rules.join([self.closed, beam])
        pool = np.unique(beam.items[beam.items != NO_ITEM])
        stems = beam.take(beam.lengths() < self.criteria.max_items)
        stems = stems.take(stems.distinct())
        last_genes = self.genes[stems.items.max(axis=1)]
        return self._pass(stems, pool, np.searchsorted(self.genes[pool], last_genes, side="right"))

    def _pass(self, stems: Rules, pool: Ints, first: Ints) -> Rules:
        """Make one acceptance pass over each stem joined to each item of `pool[first[stem]:]`."""
        criteria, sizes = self.criteria, self.class_sizes
        stem_bits, pool_bits = (
            np.bitwise_and.reduce(self.item_bits[stems.items], axis=1),
            self.item_bits[pool],
        )
        min_tp = np.maximum(np.ceil(criteria.min_tp * sizes - _ROUNDING), 1).astype(np.int64)
        min_new = int(criteria.inductive_strengthening)
        found = _hopeful(
            stem_bits,
            stems.labels,
            pool_bits,
            first,
            self.class_bits,
            self.uncovered,
            min_tp,
            int(criteria.min_coverage),
            min_new,
        )
        stem, added, tp, fp = found
        pos = sizes[stems.labels][stem]
        neg = sizes.sum() - pos
        certainty = CERTAINTY_FACTORS[criteria.certainty](tp, fp, pos, neg)
        good = (certainty >= criteria.min_cf) & (fp <= criteria.max_fp * neg + _ROUNDING)
        ranked = np.lexsort((-tp, -certainty))
        room = criteria.beam_width + len(self.closed.labels)
        kept = ranked[_accept(stem_bits, pool_bits, found, ranked, good, self.uncovered, min_new, room)]

        rules = _lengthen(stems.take(stem[kept]), pool[added[kept]])
        is_open = np.isin(
            np.arange(len(kept)) + len(self.closed.labels), Rules.join([self.closed, rules]).distinct()
        )
        self.accepted.append(rules.take(is_open & good[kept]))
        self.certainties.append(certainty[kept[is_open & good[kept]]])
        self.closed = Rules.join([self.closed, self.accepted[-1]])
        return rules.take(is_open & ~good[kept]).take(slice(criteria.beam_width))


def _lengthen(stems: Rules, added: Ints) -> Rules:
    """Append an item, or NO_ITEM, to each stem."""
    lengths = stems.lengths()
    rules = Rules.join([stems], width=lengths.max(initial=0) + 1)
    rules.items[np.arange(len(added)), lengths] = added
    return rules


def _pack(holding: Bools) -> Bitsets:
    """Turn each column into a row of words."""
    octets = np.zeros((holding.shape[1], 8 * -(-len(holding) // 64)), dtype=np.uint8)
    octets[:, : -(-len(holding) // 8)] = np.packbits(holding, axis=0).T
    return octets.view(np.uint64)


@njit(cache=True)
def _count_bits(word: np.uint64) -> int:
    count = 0
    while word:  # LLVM turns this loop into one instruction
        word &= word - np.uint64(1)
        count += 1
    return count


@njit(cache=True)
def _hopeful(
    stem_bits: Bitsets,
    labels: Ints,
    pool_bits: Bitsets,
    first: Ints,
    class_bits: Bitsets,
    uncovered: Bitsets,
    min_tp: Ints,
    min_coverage: int,
    min_new: int,
) -> Ints:
    """Return the stems, added items, TP and FP, as four rows, of the rules that could still be of use."""
    capacity = 0
    for start in first:
        capacity += len(pool_bits) - start
    found, size = np.empty((4, capacity), np.int64), 0
    for stem in range(len(stem_bits)):
        label = labels[stem]
        for added in range(first[stem], len(pool_bits)):
            matched, tp, new = 0, 0, 0
            for word in range(len(uncovered)):
                bits = stem_bits[stem, word] & pool_bits[added, word]
                matched += _count_bits(bits)
                tp += _count_bits(bits & class_bits[label, word])
                new += _count_bits(bits & uncovered[word])
            if new >= min_new and tp >= min_tp[label] and matched >= min_coverage:
                found[0, size], found[1, size], found[2, size], found[3, size] = stem, added, tp, matched - tp
                size += 1
    return found[:, :size].copy()


@njit(cache=True)
def _accept(
    stem_bits: Bitsets,
    pool_bits: Bitsets,
    found: Ints,
    ranked: Ints,
    good: Bools,
    uncovered: Bitsets,
    min_new: int,
    room: int,
) -> Bools:
    """Mark the ranked rules that match enough uncovered samples: the good ones, and `room` others.

    Each good rule removes its samples from `uncovered`.
    """
    kept = np.zeros(len(ranked), np.bool_)
    for rank in range(len(ranked)):
        rule = ranked[rank]
        if room == 0 and not good[rule]:
            continue
        stem, added, new = found[0, rule], found[1, rule], 0
        for word in range(len(uncovered)):
            new += _count_bits(stem_bits[stem, word] & pool_bits[added, word] & uncovered[word])
        if new < min_new:
            continue
        kept[rank] = True
        if good[rule]:
            for word in range(len(uncovered)):
                uncovered[word] &= ~(stem_bits[stem, word] & pool_bits[added, word])
        else:
            room -= 1
    return kept
