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
    def of(cls, task: Task, rows: Ints, positive: int, columns: slice) -> "TrainingSet":
        y, positions = (task.y[rows] == positive).astype(np.int64), np.arange(task.X.shape[1])[columns]
        transform = Transform(positions, np.zeros(len(positions)), np.ones(len(positions)))
        return cls(task.X.to_numpy()[rows, columns], task.X.columns[columns], y, task.groups[rows], transform)

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, columns=self.features, copy=False)

    def selected(self, columns: Ints) -> "TrainingSet":
        values, transform = self.values.take(columns, axis=1), self.transform.then_select(columns)
        return replace(self, values=values, features=self.features[columns], transform=transform)

    def filled(self) -> "TrainingSet":
        """Give each gap its column's mean. Once centred that is 0, which the transform gives to gaps too."""
        means = pd.DataFrame(self.values).mean().fillna(0).to_numpy()
        return replace(self, values=np.where(np.isnan(self.values), means, self.values))

    def rescaled(self, centre: Floats, scale: Floats) -> "TrainingSet":
        values = rescaled(self.values, centre, scale)
        return replace(self, values=values, transform=self.transform.then_rescale(centre, scale))

    def standardised(self, scale: str) -> "TrainingSet":
        """Centre each gene, and for the scale "z" divide it by its standard deviation.

        Centring on the whole dataset would give a held-out sample away, as minus the sum of the others.
        """
        deviations = spread(self.values) if scale == "z" else np.ones(len(self.features))
        return self.rescaled(self.values.mean(axis=0), deviations)
