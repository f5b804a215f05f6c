"""Whether new samples lie where the training samples did, and bringing a cohort there. No label is used."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Bools, Floats
from exprbench.errors import InputError
from exprbench.stats.scaling import spread, standardise

FEWEST_FOR_COHORT = 10
_FURTHEST_ALIKE = 1.3


class Aligned(NamedTuple):
    values: Floats
    normalisation: str  # "sample" or "cohort"
    decides: bool  # whether classes and probabilities can be trusted, or only the ranks
    far: Bools  # for each sample, whether it is unlike the training samples


@dataclass(frozen=True, eq=False)
class TrainingProfile:
    """Where the training samples lie. The fields are a stored format, and hold no sample's values."""

    means: Floats
    spreads: Floats
    furthest: float  # the largest ordinary distance

    @classmethod
    def of(cls, training: Floats) -> "TrainingProfile":
        profile = cls(training.mean(axis=0), spread(training), 0)
        return cls(profile.means, profile.spreads, _FURTHEST_ALIKE * float(profile.distances(training).max()))

    def distances(self, values: Floats) -> Floats:
        return np.linalg.norm(values - self.means, axis=1)

    def align(self, values: Floats, normalisation: str) -> Aligned:
        far = self.distances(values) > self.furthest
        if normalisation == "sample" or (normalisation == "auto" and far.mean() <= 0.5):
            return Aligned(values, "sample", True, far)
        if len(values) < FEWEST_FOR_COHORT:
            if normalisation == "cohort":
                raise InputError(
                    f"Removing a study's effect takes {FEWEST_FOR_COHORT} samples, not {len(values)}."
                )
            return Aligned(values, "sample", False, far)
        moved = standardise(values) * self.spreads + self.means
        return Aligned(moved, "cohort", normalisation == "cohort", self.distances(moved) > self.furthest)
