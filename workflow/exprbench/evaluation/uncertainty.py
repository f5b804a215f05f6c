"""Intervals and tests within one dataset, which allow for the overlap between training sets."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import betainc, fdtrc, fdtri, ndtri, stdtr, stdtrit

from exprbench.arrays import Floats

# With more, a perfect AUC on a few samples would get a far smaller p than an exact permutation test gives.
_MOST_TELLING_REPEATS = 10
# What shared training samples add to the variance of an AUC of a half, as a multiple of it, by simulation.
_OVERLAP, _OVERLAP_5X2 = 1.8, 0.4
# Tied scores vary less than continuous ones, but folds that agree more than this do so by luck.
_LEAST_DISPERSION = 0.7
# The same overlap, as a factor on the variance of a sensitivity or a Brier score, measured on ten methods.
_MEAN_INFLATION = 1.6


class Estimate(NamedTuple):
    """A mean, half the width of its 95% interval, and the two-sided p of its being zero."""

    mean: float
    half_width: float
    p: float


def hanley_mcneil_error(area: Floats, n_positive: Floats, n_negative: Floats) -> Floats:
    """Return the closed-form standard error of an AUC (Hanley and McNeil 1982)."""
    both_positive = area / (2 - area) - area**2
    both_negative = 2 * area**2 / (1 + area) - area**2
    variance = area * (1 - area) + (n_positive - 1) * both_positive + (n_negative - 1) * both_negative
    return np.sqrt(np.maximum(variance, 0) / (n_positive * n_negative))


def combined_f(values: Floats, least_variance: float = 0.0) -> tuple[float, float]:
    """Return Alpaydin's (1999) F for 5 by 2 values, and its denominator, the variance within repeats."""
    variance = max(values.var(axis=1, ddof=1).mean(), least_variance)
    return float((values**2).mean() / variance), float(variance)


def estimate(values: Floats, folds: pd.DataFrame, scheme: str) -> Estimate:
    """Estimate the mean difference between two methods' AUCs, given one per row of `folds`.

    The variance is the mean within-repeat variance times (1/k + n_test/n_train), after Nadeau and
    Bengio (2003), so repeats do not narrow it. Under 5x2 it is the F test's.
    """
    mean = float(values.mean())
    repeats = [values[at] for at in folds.groupby("repeat").indices.values()]
    k = len(values) / len(repeats)
    # Folds that all agree show no more than that one swapped pair of samples would have been noticed.
    least_variance = float((1 / (folds["n_positive"] * folds["n_negative"])).mean()) ** 2 / k
    if scheme == "5x2":
        statistic, variance = combined_f(np.array(repeats), least_variance)
        return Estimate(mean, float(np.sqrt(fdtri(10, 5, 0.95) * variance)), float(fdtrc(10, 5, statistic)))
    least_variance /= min(len(repeats), _MOST_TELLING_REPEATS)  # that pair in just one of the repeats
    variance = max(float(np.mean([repeat.var(ddof=1) for repeat in repeats])), least_variance)
    error = np.sqrt(variance * (1 / k + folds["n_test"].mean() / folds["n_train"].mean()))
    return Estimate(mean, float(stdtrit(k - 1, 0.975) * error), float(2 * stdtr(k - 1, -abs(mean) / error)))


def _effective_size(area: float, m: float, n: float, pairs: float) -> float:
    """Return how many coin tosses vary as an AUC does that compares `pairs` pairs of m and n samples.

    With all m * n pairs this is Newcombe's (2006) form of Hanley and McNeil's variance.
    """
    correlation = ((1 - area) / (2 - area) + area / (1 + area)) / 2  # of two pairs that share a sample
    return 1 / ((1 - 2 * correlation) / pairs + correlation * (1 / m + 1 / n))


def _dispersion(folds: pd.DataFrame, expected: float) -> float:
    """Return the folds' variance over that of independent samples. Few or perfect folds give `expected`."""
    k = len(folds) / folds["repeat"].nunique()
    if k < 3:  # two halves train on each other, so they agree however noisy they are
        return expected
    area, m, n = (folds[column].mean() for column in ("auc", "n_positive", "n_negative"))
    seen = folds.groupby("repeat")["auc"].var().mean() * _effective_size(area, m, n, m * n)
    weight = 4 * min(len(folds) - 1, 2 * (k - 1))
    return max((weight * seen + expected) / (weight * area * (1 - area) + 1), _LEAST_DISPERSION)


class Precision(NamedTuple):
    """What decides the variance of one method's mean AUC, whatever its true value."""

    m: float  # samples of the smaller class
    n: float
    pairs: float  # how many of their pairs were compared
    dispersion: float
    overlap: float

    @classmethod
    def of(cls, folds: pd.DataFrame, scheme: str, group_size: float) -> "Precision":
        m, n, n_train = (folds[column].mean() for column in ("n_positive", "n_negative", "n_train"))
        k, pairs, total = len(folds) / folds["repeat"].nunique(), len(folds) * m * n, m + n + n_train
        m, n = k * min(m, n), k * max(m, n)
        if scheme == "loo" and k > 1:
            n = max(n, total - m)  # one repeat's pairs hold only part of the larger class
        elif scheme == "loo":
            k = m + n
        overlap = _OVERLAP_5X2 if scheme == "5x2" else _OVERLAP * (1 - 1 / k)
        return cls(m, n, min(pairs, m * n), _dispersion(folds, group_size), overlap)

    def size(self, area: float) -> float:
        """Return the effective size, had a single model been tested on all the samples."""
        return _effective_size(area, self.m, self.n, self.pairs) / self.dispersion

    def inflation(self, area: float) -> float:
        """Return how many times the variance grows because the folds train on each other's test samples.

        It fades towards an AUC of 1, where one training sample more or less hardly changes the model.
        """
        return 1 + self.overlap * 4 * area * (1 - area)


def auc_estimate(folds: pd.DataFrame, scheme: str, group_size: float = 1.0) -> dict[str, float]:
    """Return the mean AUC of one method's folds, its 95% interval, and the one-sided p against chance.

    The interval holds each true AUC that a test, with the variance at that AUC, would accept.
    One row is an independent test set or, under `loo`, pooled scores. See `mean_group_size`.
    """
    area, precision = float(folds["auc"].mean()), Precision.of(folds, scheme, group_size)

    def p_above(truth: float) -> float:
        wins, losses = (precision.size(truth) * np.array([area, 1 - area]) + 0.5) / precision.inflation(truth)
        return float(betainc(wins, losses, truth))

    low, high = (brentq(lambda truth, p: p_above(truth) - p, 0, 1, (tail,)) for tail in (0.025, 0.975))
    return {"auc": area, "ci_low": min(low, area), "ci_high": max(high, area), "p_chance": p_above(0.5)}


def mean_group_size(labels: pd.Series, groups: pd.Series | None) -> float:
    """Return how many samples of its own class the average sample's group holds. Both are by sample."""
    if groups is None:
        return 1.0
    return float(labels.groupby([labels, groups[labels.index]]).transform("size").mean())


def overlap_inflation(predictions: pd.DataFrame) -> float:
    """Return how many times a mean over these predictions varies more than on an independent test set."""
    return _MEAN_INFLATION if predictions["fold"].nunique() > 1 else 1.0


def weighting_loss(weights: pd.Series | Floats) -> float:
    """Return how many times unequal weights increase a mean's variance (Kish 1965)."""
    return float((weights**2).mean() / weights.mean() ** 2)


def share_estimate(
    hits: pd.Series, predictions: pd.DataFrame, groups: pd.Series | None = None
) -> tuple[float, float, float]:
    """Return the share of `hits` and Wilson's 95% interval. They come from rows of `predictions`.

    All are indexed by sample. A group counts as one trial at most, and all repeats and parts as one.
    """
    if hits.empty:
        return np.nan, np.nan, np.nan
    counts = (hits.index if groups is None else groups[hits.index]).value_counts().to_numpy()
    rows_per_trial = max(counts @ counts / len(hits), predictions.index.value_counts().max())
    by_sample = dict(zip(predictions.index.tolist(), predictions.get("weight", []), strict=False))
    weights = np.array([by_sample.get(sample, 1.0) for sample in hits.index.tolist()])
    trials = len(hits) / rows_per_trial / overlap_inflation(predictions) / weighting_loss(weights)
    share, pull = float(np.average(hits, weights=weights)), ndtri(0.975) ** 2 / trials
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1).tolist()
    return share, min(low, share), max(high, share)
