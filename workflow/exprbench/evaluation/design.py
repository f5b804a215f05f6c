"""Which samples are tested, which must stay together, and the files that record it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from exprbench.data.dataset import Dataset
from exprbench.errors import InputError
from exprbench.evaluation.splits import Split, make_splits
from exprbench.tables import read_table, write_table


def linked_sets(names: Sequence[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each name to the first name that a chain of links joins it to."""
    members = {name: [name] for name in names}
    for one, other in links:
        if one in members and other in members and members[one] is not members[other]:
            members[one] += members[other]
            members.update(dict.fromkeys(members[other], members[one]))
    return {name: min(members[name]) for name in names}


def labelled_samples(samples: pd.DataFrame, duplicates: pd.DataFrame) -> pd.DataFrame:
    """Return `label` and `group` of the labelled samples, with duplicates joined into one group.

    Rows are sorted by name, so that the order in the user's files cannot change a result.
    """
    grouped = samples["group"].dropna()
    first_of_group = dict(zip(grouped[::-1], grouped.index[::-1], strict=True))
    links = [(sample, first_of_group[group]) for sample, group in grouped.items()]
    links += zip(duplicates["sample"], duplicates["other"], strict=True)
    labelled = samples.loc[samples["label"].notna(), ["label"]].sort_index().rename_axis("sample")
    return labelled.assign(group=labelled.index.map(linked_sets(list(samples.index), links)))


def encode(samples: pd.DataFrame, classes: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return labels as positions in `classes`, and groups as numbers."""
    return pd.Index(classes).get_indexer(samples["label"]), pd.factorize(samples["group"], sort=True)[0]


def draw_design(
    dataset: Dataset, duplicates: pd.DataFrame, cv: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[Split]]:
    """Return the labelled samples and their test sets."""
    samples = labelled_samples(dataset.samples, duplicates)
    try:
        return samples, make_splits(*encode(samples, dataset.classes), cv)
    except InputError as error:
        raise InputError(f"Dataset '{dataset.name}': {error}") from None


def read_samples(path: str | Path) -> pd.DataFrame:
    return read_table(path, text=("sample", "label", "group")).set_index("sample")


def write_splits(splits: Sequence[Split], samples: pd.Index, path: str | Path) -> None:
    rows = [(split.repeat, split.fold, sample) for split in splits for sample in samples[split.test]]
    write_table(pd.DataFrame(rows, columns=["repeat", "fold", "sample"]), path)


def read_splits(path: str | Path, samples: pd.Index) -> list[Split]:
    folds = read_table(path, text=("sample",)).groupby(["repeat", "fold"])["sample"]
    return [Split(int(repeat), int(fold), samples.get_indexer(test)) for (repeat, fold), test in folds]
