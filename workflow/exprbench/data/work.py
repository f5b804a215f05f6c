"""A dataset while it is being normalised."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats, Ints
from exprbench.data.record import Record
from exprbench.errors import InputError


@dataclass
class Work:
    """The matrix, samples by features, as the steps change it.

    With `alone`, no feature is judged by the cohort, so that a sample's score does not depend on its company.
    """

    values: Floats
    samples: pd.Index
    features: pd.DataFrame
    record: Record
    alone: bool

    def keep(self, kept: Bools, reason: str) -> None:
        if not kept.any():
            raise InputError(f"no feature is left once these are removed: {reason}. See `normalise`.")
        if not kept.all():
            self.record.remove("feature", self.features.index[~kept].tolist(), reason)
            self.values, self.features = self.values.compress(kept, axis=1), self.features[kept]

    def keep_highest(self, scores: Floats, count: int, reason: str) -> None:
        kept, by_id = np.zeros(len(scores), dtype=bool), self.by_id()
        kept[by_id[np.argsort(-scores[by_id].round(9), kind="stable")[:count]]] = True
        self.keep(kept, reason)

    def by_id(self) -> Ints:
        """Return the columns in the order of their ids, so that ties and draws ignore the file's order."""
        return np.asarray(self.features.index.argsort())

    def randoms(self, step: str) -> Iterator[np.random.Generator]:
        """Return a generator for each sample, seeded by its name."""
        return (np.random.default_rng(zlib.crc32(f"{step} {name}".encode())) for name in self.samples)

    def means(self) -> Floats:
        means = self.values.mean(axis=0)
        means[np.isnan(means)] = np.nanmean(self.values[:, np.isnan(means)], axis=0)
        return means
