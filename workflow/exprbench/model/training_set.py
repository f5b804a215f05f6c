"""The samples that an estimator will learn from, as each step before it leaves them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from exprbench.arrays import Floats, Ints
from exprbench.model.task import Task
from exprbench.model.transform import Transform, rescaled
from exprbench.stats.scaling import spread


@dataclass(frozen=True)
class TrainingSet:
    """One class against the rest. `transform` brings any sample of the target to the state of `values`."""

    values: Floats
    features: pd.Index
    y: Ints
    groups: Ints
    transform: Transform

    @classmethod
    def of(cls, task: Task, rows: Ints, positive: int) -> "TrainingSet":
        y, transform = (task.y[rows] == positive).astype(np.int64), Transform.identity(task.X.shape[1])
        return cls(task.X.to_numpy()[rows], task.X.columns, y, task.groups[rows], transform)

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, columns=self.features, copy=False)

    def selected(self, columns: Ints) -> "TrainingSet":
        values, transform = self.values.take(columns, axis=1), self.transform.then_select(columns)
        return replace(self, values=values, features=self.features[columns], transform=transform)

    def rescaled(self, centre: Floats, scale: Floats) -> "TrainingSet":
        values = rescaled(self.values, centre, scale)
        return replace(self, values=values, transform=self.transform.then_rescale(centre, scale))

    def standardised(self, scale: str) -> "TrainingSet":
        """Centre each gene, and for the scale "z" divide it by its standard deviation.

        Centring on the whole dataset would give a held-out sample away: it would be minus the sum of the others.
        """
        deviations = spread(self.values) if scale == "z" else np.ones(len(self.features))
        return self.rescaled(self.values.mean(axis=0), deviations)
