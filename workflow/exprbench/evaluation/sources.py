"""The other studies of a family, as one target may see them."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from exprbench.arrays import Bools
from exprbench.data.cells import folded
from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import find_shared_samples
from exprbench.data.family import check_common_genes
from exprbench.errors import InputError
from exprbench.methods.source import Source
from exprbench.stats.scaling import standardise

_CODE = re.compile(r"[-+]?[\d.]+")  # a class named by a bare number


def match_family(family: str, datasets: Sequence[Dataset]) -> pd.DataFrame:
    """Check that the datasets can be each other's sources, and return the samples that they share."""
    check_common_genes(family, datasets)
    return find_shared_samples(datasets)


def seen_by(source: str, target: str, shared: pd.DataFrame | None) -> frozenset[str]:
    """Return the source's samples that are also in the target."""
    if shared is None:
        return frozenset()
    return frozenset(
        shared.loc[(shared["dataset"] == source) & (shared["other_dataset"] == target), "sample"]
    )


def matching_class(other: Dataset, target: Dataset, position: int) -> str | None:
    """Return the other study's counterpart of one of the target's classes.

    Names decide. Between two-class studies with unlike names, one's positive class stands for the other's.
    """
    ours, theirs = ([folded(name) for name in dataset.classes] for dataset in (target, other))
    if len(ours) != 2 or len(theirs) != 2:
        return other.classes[theirs.index(ours[position])] if ours[position] in theirs else None
    crossed = [name for name, opposite in zip(ours, theirs[::-1], strict=True) if name == opposite]
    if len(crossed) == 2 and all(map(_CODE.fullmatch, crossed)):
        raise InputError(
            f"'{target.name}' calls {target.classes[1]} positive, and "
            f"'{other.name}' calls {other.classes[1]} "
            "positive, so the codes could mean the same or the opposite. Name the classes in both, as in "
            f"`positive: {{ill: {other.classes[1]}}}, negative: {{well: {other.classes[0]}}}`."
        )
    is_reversed = any(not _CODE.fullmatch(name) for name in crossed)
    return other.classes[1 - position if is_reversed else position]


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
    groups = samples.loc[labels.index, "group"].fillna(labels.index.to_series() + " alone").to_numpy()
    return Source(dataset.name, zscores.loc[labels.index], y, lambda: dataset.genes, groups)


def sources_for(
    target: Dataset, positive: int, others: Sequence[Dataset], shared: pd.DataFrame | None
) -> list[Source]:
    """Return the usable sources, without the samples that they share with the target."""
    found = (
        as_source(other, matching_class(other, target, positive), seen_by(other.name, target.name, shared))
        for other in others
    )
    return [source for source in found if source is not None]
