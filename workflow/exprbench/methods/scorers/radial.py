"""A weighted sum of radial kernels around the training samples."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats
from exprbench.methods.scorers.base import Assessment, Scorer
from exprbench.stats.distances import squared_distances
from exprbench.stats.scaling import spread


def standardised_distances(X: Floats, training: Floats) -> Floats:
    """Return squared distances to the training samples, in their standard deviations."""
    centre, spreads = training.mean(axis=0), spread(training)
    scale = np.where(spreads > 0, spreads, 1)
    return squared_distances((X - centre) / scale, (training - centre) / scale)


@dataclass(frozen=True, eq=False)
class RadialScorer(Scorer):
    kind = "radial"
    holds_samples = True

    samples: Floats
    coefficients: Floats
    gamma: float
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        kernel = np.exp(-self.gamma * standardised_distances(X, self.samples))
        return Assessment.from_score(kernel @ self.coefficients + self.intercept)
