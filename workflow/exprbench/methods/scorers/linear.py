"""A weighted sum of genes."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class LinearScorer(Scorer):
    kind = "linear"

    weights: Floats
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        # Unlike a matrix product, this rounds a sample's sum alike whatever is scored with it.
        sums = np.einsum("ij,j->i", np.ascontiguousarray(X), self.weights)
        return Assessment.from_score(sums + self.intercept)
