"""Which samples are tested, which must stay together, and in which folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from exprbench.config.experiment import CVSettings
from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import duplicate_pairs
from exprbench.errors import InputError
from exprbench.evaluation.splits import Split, make_splits


@dataclass(frozen=True)
class Design:
    """What all methods share on one target."""

    samples: pd.DataFrame  # `label` and `group` of the labelled samples
    splits: list[Split]
    duplicates: pd.DataFrame
    patients: pd.Series  # the groups before any batches joined them

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        names = self.samples.index
        rows = [(split.repeat, split.fold, sample) for split in self.splits for sample in names[split.test]]
        folds = pd.DataFrame(rows, columns=["repeat", "fold", "sample"])
        return {"samples": self.samples.reset_index(), "folds": folds, "duplicates": self.duplicates}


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


def declared_batches(dataset: Dataset) -> pd.Series | None:
    """Number the samples by the fields under the config's `batch`, taken together."""
    names = dataset.record.get("batch_fields")
    return dataset.fields[names].fillna("").groupby(names).ngroup() if names else None


def _with_whole_batches(samples: pd.DataFrame, batches: pd.Series) -> pd.DataFrame:
    """Join the groups that share a batch."""
    first_of_batch = samples["group"].groupby(batches[samples.index]).transform("first")
    joined = linked_sets(list(samples["group"].unique()), zip(samples["group"], first_of_batch, strict=True))
    return samples.assign(group=samples["group"].map(joined))


def draw_design(dataset: Dataset, cv: CVSettings) -> Design:
    duplicates = duplicate_pairs(dataset)
    samples = labelled_samples(dataset.samples, duplicates)
    patients, batches = samples["group"], declared_batches(dataset) if cv.hold_out_batches else None
    if batches is not None:
        samples = _with_whole_batches(samples, batches)
    try:
        return Design(samples, make_splits(*encode(samples, dataset.classes), cv), duplicates, patients)
    except InputError as error:
        cause = "" if batches is None else " With `hold_out_batches`, a group is all the batches that share a patient."
        raise InputError(f"Dataset '{dataset.name}': {error}{cause}") from None
