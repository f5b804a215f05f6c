"""A classification problem, ready for one method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from exprbench.arrays import Ints
from exprbench.methods.source import Source
from exprbench.model.covariates import CovariateCoding
from exprbench.model.follow_up import FollowUp


def positive_classes(classes: Sequence[str]) -> list[int]:
    """Return the classes that are each fitted against the rest: of two, only the second."""
    return [1] if len(classes) == 2 else list(range(len(classes)))


@dataclass(frozen=True)
class Task:
    """Labelled samples on the log scale, and whatever else the method learns from."""

    classes: Sequence[str]
    X: pd.DataFrame
    y: Ints  # positions in `classes`
    groups: Ints
    sources: Mapping[int, Sequence[Source]] = field(default_factory=dict)  # by positive class
    prepared: Mapping[int, Mapping[str, Any]] = field(
        default_factory=dict
    )  # by `Classifier.prepare`, likewise
    unlabelled: pd.DataFrame | None = None  # of the same cohort, on the same scale
    unlabelled_elsewhere: pd.DataFrame | None = None  # of other cohorts, z-scored within each
    coding: CovariateCoding | None = None  # of the clinical covariates, which are the last columns of `X`
    batches: Ints | None = None  # of the labelled and then the unlabelled samples, if they are to be adjusted
    follow_up: FollowUp | None = None

    @property
    def n_covariates(self) -> int:
        return len(self.coding.fields) if self.coding else 0

    @property
    def gene_columns(self) -> slice:
        return slice(self.X.shape[1] - self.n_covariates)

    @property
    def covariate_columns(self) -> slice:
        return slice(self.X.shape[1] - self.n_covariates, None)

    @property
    def positives(self) -> list[int]:
        return positive_classes(self.classes)
