"""Points for the interval that each gene falls in: what MIDClass's rules add up to."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.midclass.intervals import Intervals
from exprbench.methods.scorers.base import Assessment, Scorer

_DECIMALS = 12  # equal class scores must tie, in whatever order they were added up


def margins(class_scores: Floats, majority: int) -> Floats:
    """Return class 1's score less class 0's. Where both are 0, it leans just towards the majority."""
    margin = (class_scores[1] - class_scores[0]).round(_DECIMALS)
    return np.where(class_scores.any(axis=0), margin, majority * np.finfo(float).tiny)


@dataclass(frozen=True, eq=False)
class IntervalScorer(Scorer):
    """The first four fields are those of `Intervals`."""

    kind = "intervals"

    gene: Ints
    low: Floats
    high: Floats
    tolerance: Floats
    points: Floats  # classes by intervals
    majority: int
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        items = Intervals(self.gene, self.low, self.high, self.tolerance).encode(X)
        points = np.pad(self.points, ((0, 0), (0, 1)))  # item -1, for no interval, earns nothing
        return Assessment.from_score(margins(points[:, items].sum(axis=2), self.majority) + self.intercept)
