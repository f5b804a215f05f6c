"""Which samples are tested, which must stay together, and in which folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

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
    follow_up: pd.DataFrame | None = None  # for an outcome, `group`, `time` and `event` of all who have them
    censored: dict[tuple[int, int], list[str]] = field(default_factory=dict)  # scored by each repeat and fold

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


def _groups(samples: pd.DataFrame, duplicates: pd.DataFrame) -> pd.Series:
    """Give every sample a group, with duplicates joined into one.

    They are sorted by name, so that the order in the user's files cannot change a result.
    """
    grouped = samples["group"].dropna()
    first_of_group = dict(zip(grouped[::-1], grouped.index[::-1], strict=True))
    links = [(sample, first_of_group[group]) for sample, group in grouped.items()]
    links += zip(duplicates["sample"], duplicates["other"], strict=True)
    return pd.Series(linked_sets(list(samples.index), links), name="group").sort_index().rename_axis("sample")


def encode(samples: pd.DataFrame, classes: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return labels as positions in `classes`, and groups as numbers."""
    return pd.Index(classes).get_indexer(samples["label"]), pd.factorize(samples["group"], sort=True)[0]


def declared_batches(dataset: Dataset) -> pd.Series | None:
    """Number the samples by the fields under the config's `batch`, taken together."""
    names = dataset.record.get("batch_fields")
    return dataset.fields[names].fillna("").groupby(names).ngroup() if names else None


def _with_whole_batches(groups: pd.Series, batches: pd.Series) -> pd.Series:
    """Join the groups that share a batch."""
    first_of_batch = groups.groupby(batches[groups.index]).transform("first")
    return groups.map(linked_sets(list(groups.unique()), zip(groups, first_of_batch, strict=True)))


def _deal_censored(
    censored: pd.Series, labelled: pd.Series, splits: Sequence[Split], seed: int
) -> dict[tuple[int, int], list[str]]:
    """Put each censored sample in its group's fold. Groups with no labelled sample are dealt in turn."""
    dealt, alone = {}, np.setdiff1d(censored, labelled)
    for repeat, same_repeat in groupby(splits, key=lambda split: split.repeat):
        folds, queue = list(same_repeat), np.random.default_rng([seed, repeat]).permutation(alone)
        for turn, split in enumerate(folds):
            tested = censored.isin({*labelled.iloc[split.test], *queue[turn :: len(folds)]})
            dealt[repeat, split.fold] = censored.index[tested].tolist()
    return dealt


def draw_design(dataset: Dataset, cv: CVSettings) -> Design:
    duplicates, batches = duplicate_pairs(dataset), declared_batches(dataset) if cv.hold_out_batches else None
    patients = _groups(dataset.samples, duplicates)
    everyone = dataset.samples.loc[patients.index].assign(group=patients)
    is_labelled, is_followed = everyone["label"].notna(), everyone.filter(["time"]).notna().any(axis=1)
    groups = patients[is_labelled | is_followed]
    groups = groups if batches is None else _with_whole_batches(groups, batches)
    samples = everyone.loc[is_labelled, ["label"]].join(groups)
    try:
        splits = make_splits(*encode(samples, dataset.classes), cv)
    except InputError as error:
        cause = (
            ""
            if batches is None
            else " With `hold_out_batches`, a group is all the batches that share a patient."
        )
        raise InputError(f"Dataset '{dataset.name}': {error}{cause}") from None
    if not is_followed.any():
        return Design(samples, splits, duplicates, patients[is_labelled])
    censored = _deal_censored(groups.drop(samples.index), samples["group"], splits, cv.seed)
    follow_up = everyone.loc[is_followed, ["group", "time", "event"]]
    return Design(samples, splits, duplicates, patients[is_labelled], follow_up, censored)
