"""The paired test of two AUCs on one cohort (DeLong, DeLong and Clarke-Pearson 1988)."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from exprbench.arrays import Bools, Floats, Ints


class AucDifference(NamedTuple):
    difference: float
    ci_low: float
    ci_high: float
    p: float  # two-sided


def placements(is_positive: Bools, score: Floats) -> Floats:
    """Return the share of the other class that each sample is rightly ranked against, ties counting half.

    Its mean over either class is the AUC.
    """
    shares = np.empty(len(score))
    for side, signed in ((is_positive, score), (~is_positive, -score)):
        own, others = signed[side], np.sort(signed[~side])
        shares[side] = (others.searchsorted(own, "left") + others.searchsorted(own, "right")) / (
            2 * len(others)
        )
    return shares


def delong_test(
    is_positive: Bools, score_a: Floats, score_b: Floats, groups: Ints | None = None
) -> AucDifference:
    """Compare the AUC of `score_a` with that of `score_b`. Groups are the units, after Obuchowski (1997).

    With fewer than two groups in a class there is a difference, but no interval or p.
    """
    gaps = placements(is_positive, score_a) - placements(is_positive, score_b)
    difference = float(gaps[is_positive].mean())
    group_of = np.arange(len(gaps)) if groups is None else np.unique(groups, return_inverse=True)[1]
    influence = np.zeros(len(gaps))
    for side in (is_positive, ~is_positive):
        n_groups = len(np.unique(group_of[side]))
        if n_groups < 2:
            return AucDifference(difference, np.nan, np.nan, np.nan)
        influence[side] = (gaps[side] - difference) / side.sum() * np.sqrt(n_groups / (n_groups - 1))
    # Placements that all agree show no more than that one swapped pair would have been noticed.
    error = max(
        np.linalg.norm(np.bincount(group_of, influence)), 1 / (is_positive.sum() * (~is_positive).sum())
    )
    low, high = np.clip(difference + ndtri([0.025, 0.975]) * error, -1, 1).tolist()
    return AucDifference(difference, low, high, float(2 * ndtr(-abs(difference) / error)))
