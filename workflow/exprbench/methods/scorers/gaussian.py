"""Independent normal genes in each class."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class GaussianScorer(Scorer):
    """The score is the log likelihood ratio, plus the intercept."""

    kind = "gaussian"

    means: Floats  # classes by genes
    variances: Floats
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        negative, positive = (
            -(np.log(variances).sum() + (X - means) ** 2 @ (1 / variances)) / 2
            for means, variances in zip(self.means, self.variances, strict=True)
        )
        return Assessment.from_score(positive - negative + self.intercept)
