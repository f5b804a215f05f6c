"""Pairs of genes that vote by their order within a sample."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class PairScorer(Scorer):
    """The score is the pairs with `first` above `second`, less those with it below, plus the intercept."""

    kind = "pairs"

    first: Ints
    second: Ints
    intercept: float

    @classmethod
    def of(cls, pairs: Ints) -> "PairScorer":
        """Take a row per pair, of positions in the X that was fitted."""
        columns = np.unique(pairs)
        first, second = np.searchsorted(columns, pairs.T)
        return cls(columns, first, second, 0.0)

    def assess(self, X: Floats) -> Assessment:
        return Assessment.from_score(
            np.sign(X[:, self.first] - X[:, self.second]).sum(axis=1) + self.intercept
        )
