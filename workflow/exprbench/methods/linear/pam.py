"""Nearest shrunken centroids."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.path import PathClassifier
from exprbench.methods.constraints import Interval
from exprbench.methods.scorers.linear import LinearScorer
from exprbench.stats.t_tests import class_moments

_N_THRESHOLDS = 30


def _contrasts(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Return each gene's standardised class difference, and the weight that one unit of it earns."""
    moments, error = class_moments(X, y), np.sqrt((1 / np.bincount(y)).sum())
    deviations = np.sqrt(moments.pooled_variance)
    spreads = np.maximum(deviations + np.median(deviations), 0.03 * np.abs(moments.difference))
    spreads[np.ptp(X, axis=0) == 0] = np.inf
    return moments.difference / (error * spreads), error / spreads


class ShrunkenCentroidClassifier(PathClassifier):
    """PAM (Tibshirani, Hastie, Narasimhan and Chu 2002, PNAS 99:6567). With two classes it is linear.

    The score is pamr's log odds, but for a constant. scikit-learn's `NearestCentroid` has the same
    centroids, but leaves the median standard deviation out of its distances.

    Parameters
    ----------
    threshold : the shrinkage, in standard errors; None chooses it by AUC in inner folds.
    inner_folds : number of folds for that, and for the boundary.
    random_state : seed of the inner folds.

    Our own choice: a gene's spread is at least 3% of its class difference, so that its weight is finite.
    """

    _setting = "threshold"
    _parameter_constraints: ClassVar[dict[str, Any]] = PathClassifier._parameter_constraints | {
        "threshold": [Interval(Real, 0, None, closed="left"), None]
    }

    def __init__(
        self, threshold: float | None = None, inner_folds: int = 5, random_state: int | None = 0
    ) -> None:
        self.threshold = threshold
        self.inner_folds = inner_folds
        self.random_state = random_state

    def _path(self, X: Floats, y: Ints) -> Floats:
        return np.linspace(np.abs(_contrasts(X, y)[0]).max(), 0, _N_THRESHOLDS)[1:]  # the first keeps no gene

    def _fit_path(self, X: Floats, y: Ints, path: Floats) -> list[LinearScorer]:
        contrasts, per_unit = _contrasts(X, y)
        sizes, signed = np.abs(contrasts), np.sign(contrasts) * per_unit
        scorers = []
        for threshold in path:
            genes = np.flatnonzero(sizes > threshold)
            scorers.append(LinearScorer(genes, (sizes[genes] - threshold) * signed[genes], 0.0))
        return scorers
