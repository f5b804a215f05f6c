"""What every scorer takes and returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from exprbench.arrays import Bools, Floats, Ints


class Assessment(NamedTuple):
    """A classifier's answers for some samples."""

    score: Floats  # higher means `classes_[1]`; samples by classes when there are more than two
    predicted: Ints  # positions in `classes_`, forced where the classifier abstains
    abstained: Bools

    @classmethod
    def from_score(cls, score: Floats) -> "Assessment":
        """Decide by the sign of a two-class score."""
        return cls(score, (score > 0).astype(np.int64), np.zeros(len(score), dtype=bool))


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    """All that a fitted classifier needs to score. Fields are numbers, text and arrays of those."""

    kind: ClassVar[str]  # its name in model files
    holds_samples: ClassVar[bool] = False  # whether the fields include the training samples' values

    columns: Ints  # the features that it needs, as positions in the X that was fitted

    @abstractmethod
    def assess(self, X: Floats) -> Assessment:
        """Answer for samples by `columns`. The other fields count genes in that order too."""

    def alone(self) -> Self:
        """Return the scorer for which a sample's score does not depend on the samples scored with it."""
        return self
