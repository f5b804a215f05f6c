"""Intervals and tests within one dataset, which allow for the overlap between training sets."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc, fdtri, ndtr, ndtri, stdtr, stdtrit

from exprbench.arrays import Floats

# With more, a perfect AUC on a few samples would get a far smaller p than an exact permutation test gives.
_MOST_TELLING_REPEATS = 10


class Estimate(NamedTuple):
    """A mean, half the width of its 95% interval, and the two-sided p of its being zero."""

    mean: float
    half_width: float
    p: float

    @property
    def p_above(self) -> float:
        """The one-sided p for a mean above zero."""
        return self.p / 2 if self.mean > 0 else 1 - self.p / 2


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
    """Estimate the mean of one value per row of `folds`: AUCs less a half, or paired differences.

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


def above_chance(folds: pd.DataFrame, scheme: str) -> Estimate:
    """Estimate a method's AUC less a half. One pooled fold has only Hanley and McNeil's error."""
    area = folds["auc"].to_numpy()
    if len(folds) > 1:
        return estimate(area - 0.5, folds, scheme)
    n_positive, n_negative = folds["n_positive"].to_numpy(), folds["n_negative"].to_numpy()
    error = max(hanley_mcneil_error(area, n_positive, n_negative)[0], 1 / (n_positive * n_negative)[0])
    return Estimate(area[0] - 0.5, ndtri(0.975) * error, 2 * ndtr(-abs(area[0] - 0.5) / error))
