"""A trained model: what cross-validation, the fit on all samples and other cohorts all use."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.errors import CannotFit
from exprbench.methods.base import Assessment, Classifier
from exprbench.model.transform import Transform


class Member(NamedTuple):
    """The fit for one class against the rest. A method such as TRL has one for each `part`, too."""

    positive: int
    part: str
    transform: Transform
    estimator: Classifier


@dataclass(frozen=True)
class Model:
    classes: tuple[str, ...]
    features: pd.Index
    members: tuple[Member, ...]

    def _assess(self, member: Member, values: Floats) -> Assessment:
        columns = self.features[member.transform.columns]
        answer = member.estimator.assess(pd.DataFrame(member.transform.apply(values), columns=columns))
        if not np.isfinite(answer.score).all():
            raise CannotFit("it gave a score that is not a finite number")
        return answer

    def answers(self, values: Floats) -> dict[str, np.ndarray]:
        """Answer for normalised samples by `features`, as columns with a row per member and sample."""
        found = [self._assess(member, values) for member in self.members]
        score, predicted, abstained = map(np.array, zip(*found, strict=True))
        parts = np.array([member.part for member in self.members], dtype=object)
        positives = np.array([member.positive for member in self.members])
        if len(self.classes) > 2:
            for rivals in (parts == part for part in set(parts)):
                predicted[rivals] = positives[rivals][score[rivals].argmax(axis=0)]
                abstained[rivals] = abstained[rivals].all(axis=0)
        names = np.array(self.classes, dtype=object)
        return {
            "row": np.tile(np.arange(len(values)), len(self.members)),
            "part": np.repeat(parts, len(values)),
            "positive": np.repeat(names[positives], len(values)),
            "score": score.ravel(),
            "predicted": names[predicted.ravel()],
            "abstained": abstained.ravel(),
        }
