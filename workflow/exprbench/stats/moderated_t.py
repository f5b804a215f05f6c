"""limma's moderated t-test (Smyth 2004, Stat Appl Genet Mol Biol 3:3)."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

from exprbench.arrays import Floats, Ints
from exprbench.stats.t_tests import TTest, class_moments, t_ratio


def _inverse_trigamma(value: float) -> float:
    # The bracket follows from 1/x < trigamma(x) < 1/x + 1/x^2.
    return brentq(lambda x: polygamma(1, x) - value, 0.5 / value, 2 / value + 2 / np.sqrt(value))


def variance_prior(variances: Floats, freedom: float) -> tuple[float, float]:
    """Return the degrees of freedom and the variance of the prior that all genes share."""
    if len(variances) < 2:
        return 0.0, 0.0
    median = np.median(variances)
    floored = np.maximum(variances, 1e-5 * (median if median > 1e-20 else 1.0))  # zero, but for rounding
    logs = np.log(floored) - digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - polygamma(1, freedom / 2)
    if excess <= 0:  # the variances differ no more than sampling explains
        return np.inf, float(floored.mean())
    half = _inverse_trigamma(excess)
    return 2 * half, float(np.exp(logs.mean() + digamma(half) - np.log(half)))


def _moderated(estimates: Floats, variances: Floats, freedom: int, variance_factor: float) -> TTest:
    prior_freedom, prior_variance = variance_prior(variances, freedom)
    own_share = freedom / (freedom + prior_freedom)
    shrunk = own_share * variances + (1 - own_share) * prior_variance
    total_freedom = min(freedom + prior_freedom, freedom * len(variances))
    return TTest(t_ratio(estimates, shrunk * variance_factor), float(total_freedom))


def moderated_t(X: Floats, y: Ints) -> TTest:
    """Test every gene, with its variance shrunk towards the prior. `y` holds 0 and 1."""
    moments = class_moments(X, y)
    return _moderated(
        moments.difference, moments.pooled_variance, max(len(y) - 2, 1), (1 / moments.sizes).sum()
    )


def moderated_paired_t(differences: Floats) -> TTest:
    """The same for pairs by genes."""
    n_pairs = len(differences)
    return _moderated(differences.mean(axis=0), differences.var(axis=0, ddof=1), n_pairs - 1, 1 / n_pairs)
