"""ComBat's parametric batch adjustment (Johnson, Li and Rabinovic 2007, Biostatistics 8:118)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Floats

_TOLERANCE = 1e-8
_MOST_STEPS = 1000
_NO_SPREAD = 1e-20


class Adjustment(NamedTuple):
    """(values - centre) / scale gives one batch's deviations from the grand mean of all batches."""

    centre: Floats
    scale: Floats


def _shrink(shift: Floats, spread: Floats, n: int) -> tuple[Floats, Floats]:
    """Return the posterior means of one batch's shifts and variances, with priors from all its genes."""
    shift_mean, shift_variance = shift.mean(), shift.var(ddof=1)
    spread_mean, spread_variance = spread.mean(), max(spread.var(ddof=1), _NO_SPREAD)
    alpha, beta = 2 + spread_mean**2 / spread_variance, spread_mean + spread_mean**3 / spread_variance
    variance = spread
    for _ in range(_MOST_STEPS):
        mean = (n * shift_variance * shift + variance * shift_mean) / (n * shift_variance + variance)
        squares = (n - 1) * spread + n * (shift - mean) ** 2
        previous, variance = variance, (beta + squares / 2) / (n / 2 + alpha - 1)
        if np.abs(variance / previous - 1).max() < _TOLERANCE:
            break
    return mean, variance


def combat(batches: Sequence[Floats]) -> list[Adjustment]:
    """Fit an adjustment for each batch of samples by genes. No class label is involved.

    A gene that is constant in some batch is only centred in each; R's sva leaves it as it is.
    """
    sizes = np.array([len(batch) for batch in batches])
    means = np.array([batch.mean(axis=0) for batch in batches])
    variances = np.array([batch.var(axis=0, ddof=min(1, len(batch) - 1)) for batch in batches])
    centres, scales = means.copy(), np.ones_like(means)
    varies = (variances > _NO_SPREAD).all(axis=0)
    if varies.sum() >= 2:
        means, variances = means[:, varies], variances[:, varies]
        grand, pooled = sizes @ means / sizes.sum(), (sizes - 1) @ variances / sizes.sum()
        for at, size in enumerate(sizes):
            shift, spread = _shrink((means[at] - grand) / np.sqrt(pooled), variances[at] / pooled, size)
            centres[at, varies], scales[at, varies] = grand + shift * np.sqrt(pooled), np.sqrt(spread)
    return [Adjustment(centre, scale) for centre, scale in zip(centres, scales, strict=True)]
