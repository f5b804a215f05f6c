"""The adaptively weighted Fisher test (Li and Tseng 2011, Ann Appl Stat 5:994)."""

from functools import cache

import numpy as np
from scipy.special import gammaincc, logsumexp

from exprbench.arrays import Floats

_SMALLEST = 1e-300
_RATES = np.array([1, 0.5, 0.25, 0.1, 0.03])
_DRAWS_PER_RATE = 10_000
_KNOTS = np.geomspace(1e-3, 60, 60)  # of -ln T


def best_subset_p(minus_log_p: Floats) -> Floats:
    """Return T, the least Fisher p-value of any subset of studies, from -ln p as genes by studies."""
    sums = np.sort(minus_log_p, axis=1)[:, ::-1].cumsum(axis=1)
    return np.maximum(gammaincc(np.arange(1, sums.shape[1] + 1), sums).min(axis=1), _SMALLEST)


@cache
def _log_excess(n_studies: int) -> Floats:
    """Return ln(p / T) at the knots, by importance sampling. Unlike p it hardly changes in the far tail.

    Each draw has one of the rates, and each of its studies is null or has -ln p at that rate.
    """
    rng = np.random.default_rng(n_studies)
    rates = np.repeat(_RATES, _DRAWS_PER_RATE)[:, None]
    shape = (len(rates), n_studies)
    minus_log_p = rng.exponential(size=shape) / np.where(rng.random(shape) < 0.5, rates, 1)
    by_rate = [(np.logaddexp(0, np.log(r) + (1 - r) * minus_log_p) - np.log(2)).sum(axis=1) for r in _RATES]
    weights = np.exp(-logsumexp(by_rate, axis=0))
    statistic = best_subset_p(minus_log_p)
    order = np.argsort(statistic)
    below = np.searchsorted(statistic[order], np.exp(-_KNOTS))
    return np.log(weights[order].cumsum()[below - 1] / weights.sum()) + _KNOTS


def aw_fisher(p: Floats) -> Floats:
    """Combine p-values, genes by studies. NaN marks a study that lacks the gene; each gene needs one p."""
    measured = (~np.isnan(p)).sum(axis=1)
    # A study with p = 1 never joins the best subset, so it can stand for a missing one.
    combined = best_subset_p(-np.log(np.maximum(np.nan_to_num(p, nan=1.0), _SMALLEST)))
    for count in np.unique(measured[measured > 1]).tolist():
        rows = measured == count
        combined[rows] *= np.exp(np.interp(-np.log(combined[rows]), _KNOTS, _log_excess(count)))
    return np.minimum(combined, 1)
