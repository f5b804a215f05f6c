"""A vote of the nearest training samples."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.scorers.base import Assessment, Scorer
from exprbench.stats.distances import squared_distances


@dataclass(frozen=True, eq=False)
class NeighbourScorer(Scorer):
    """The score is class 1's share of the votes, plus the intercept. Tied samples share the last votes."""

    kind = "neighbours"
    holds_samples = True

    samples: Floats
    labels: Ints
    n_neighbours: int
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        k, centre = self.n_neighbours, self.samples.mean(axis=0)
        distances = squared_distances(X - centre, self.samples - centre)
        beyond = distances - np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        tied = np.abs(beyond) <= 1e-12 * distances.max(axis=1, keepdims=True)
        nearer = (beyond < 0) & ~tied
        shared_votes = (k - nearer.sum(axis=1)) * (tied @ self.labels) / tied.sum(axis=1)
        return Assessment.from_score((nearer @ self.labels + shared_votes) / k + self.intercept)
