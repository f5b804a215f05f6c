"""The weighted greedy set cover that keeps a few of the samples' rules."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from exprbench.arrays import Floats, Ints

_ROUNDS_PER_RULE = 5  # dropped rules may return, so the search can cycle
_CLASS_BONUS = 10


def filter_rules(strengths: Floats, labels: Ints, y: Ints) -> Ints:
    """Return the positions of the rules to keep. `strengths` is rules by training samples.

    A rule votes its strength for a sample of its class, and against any other. One more column
    per class outweighs all samples, so that every class gets a rule.
    """
    # Whole numbers add exactly: equal gains tie, and opposite votes cancel, in any order.
    scale = 2.0 ** min(40, 62 - (_CLASS_BONUS * len(labels) ** 2).bit_length())
    votes = np.rint(strengths * scale).astype(np.int64)
    of_class = labels[:, None] == np.arange(y.max() + 1)
    bonus = of_class * (_CLASS_BONUS * (~of_class).sum(axis=0) * votes.max())
    votes = np.hstack([np.where(labels[:, None] == y, votes, -votes), bonus])
    return _cover(votes, np.ascontiguousarray(votes.T))


@register_jitable  # under njit, an argument that starts as 0 would compile it twice
def _remove(queue: Ints, length: int, position: int) -> None:
    for later in range(position + 1, length):
        queue[later - 1] = queue[later]


@njit(cache=True)
def _is_redundant(votes: Ints, totals: Ints, covered: Ints) -> bool:
    """Say if every covered column stays positive without this rule."""
    any_positive = False
    for column in range(len(totals)):
        if totals[column] > votes[column]:
            any_positive = True
        elif covered[column]:
            return False
    return any_positive


@njit(cache=True)
def _cover(votes: Ints, votes_by_column: Ints) -> Ints:
    n_rules, n_columns = votes.shape
    available, n_available = np.arange(n_rules), n_rules
    kept, n_kept = np.zeros(n_rules, dtype=np.int64), 0
    totals = np.zeros(n_columns, dtype=np.int64)  # of the kept rules
    covered, n_covered = np.zeros(n_columns, dtype=np.int64), 0
    gains = np.zeros(n_rules, dtype=np.int64)  # each rule's votes in the uncovered columns
    for rule in range(n_rules):
        for column in range(n_columns):
            gains[rule] += votes[rule, column]

    for _ in range(_ROUNDS_PER_RULE * n_rules):
        if n_covered == n_columns or n_available == 0:
            break
        best, best_gain = -1, 0
        for position in range(n_available):
            if gains[available[position]] >= best_gain:
                best, best_gain = position, gains[available[position]]
        if best < 0:
            break
        added = available[best]
        _remove(available, n_available, best)
        kept[n_kept] = added
        n_kept, n_available = n_kept + 1, n_available - 1

        for column in range(n_columns):
            totals[column] += votes[added, column]
            change = (totals[column] > 0) - covered[column]
            if change:
                covered[column] += change
                n_covered += change
                for rule in range(n_rules):
                    gains[rule] -= change * votes_by_column[column, rule]

        position = 0
        while position < n_kept:
            rule = kept[position]
            if _is_redundant(votes[rule], totals, covered):
                for column in range(n_columns):
                    totals[column] -= votes[rule, column]
                _remove(kept, n_kept, position)
                n_kept -= 1
                if rule != added:  # a rule dropped on arrival is never tried again
                    available[n_available] = rule
                    n_available += 1
            else:
                position += 1
    return kept[:n_kept]
