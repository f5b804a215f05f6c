"""The other studies of a family, as one target may see them."""

from collections.abc import Collection, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from exprbench.arrays import Bools
from exprbench.data.dataset import Dataset, standardise
from exprbench.data.duplicates import shared_samples
from exprbench.methods.source import Source
from exprbench.tables import read_table

SHARED_COLUMNS = ["dataset", "sample", "other_dataset", "other", "correlation", "matched_by"]


def read_shared(path: str | Path) -> pd.DataFrame:
    return read_table(path, text=set(SHARED_COLUMNS) - {"correlation"})


def find_shared_samples(datasets: Sequence[Dataset]) -> pd.DataFrame:
    """Return every sample that two datasets have in common, once from each side."""
    found = [pd.DataFrame(columns=SHARED_COLUMNS)]
    for one, other in combinations(datasets, 2):
        pairs = shared_samples(one, other).assign(dataset=one.name, other_dataset=other.name)
        mirrored = pairs.assign(
            dataset=other.name, sample=pairs["other"], other_dataset=one.name, other=pairs["sample"]
        )
        found += [pairs, mirrored]
    return pd.concat(found, ignore_index=True)[SHARED_COLUMNS]


def seen_by(source: str, target: str, shared: pd.DataFrame) -> frozenset[str]:
    """Return the source's samples that are also in the target."""
    return frozenset(
        shared.loc[(shared["dataset"] == source) & (shared["other_dataset"] == target), "sample"]
    )


def matching_class(source: Dataset, target_classes: Sequence[str], positive: int) -> str | None:
    """Return the source's counterpart of a class: by role between two-class studies, else by name."""
    if len(source.classes) == len(target_classes) == 2:
        return source.classes[positive]
    wanted = target_classes[positive].casefold()
    return next((name for name in source.classes if name.casefold() == wanted), None)


def with_their_groups(samples: pd.DataFrame, names: Collection[str]) -> Bools:
    """Mark these samples, and any others from the same patients."""
    named = samples.index.isin(list(names))
    return named | samples["group"].isin(samples["group"][named].dropna()).to_numpy()


def as_source(dataset: Dataset, positive: str | None, without: frozenset[str]) -> Source | None:
    """Return the dataset with `positive` as 1 and the rest as 0, or None if under two of either remain."""
    samples = dataset.samples
    removed = with_their_groups(samples, without)
    labels = samples["label"][~removed].dropna().sort_index()
    y = (labels == positive).to_numpy(dtype=np.int64)
    if np.bincount(y, minlength=2).min() < 2:
        return None
    zscores = standardise(dataset.zscores[~removed]) if removed.any() else dataset.zscores
    return Source(dataset.name, zscores.loc[labels.index], y, lambda: dataset.genes)


def sources_for(
    target: Dataset, positive: int, others: Sequence[Dataset], shared: pd.DataFrame
) -> list[Source]:
    """Return the usable sources, without the samples that they share with the target."""
    found = (
        as_source(
            other, matching_class(other, target.classes, positive), seen_by(other.name, target.name, shared)
        )
        for other in others
    )
    return [source for source in found if source is not None]
