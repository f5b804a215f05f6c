"""The outer folds of each cross-validation scheme. Every method gets the same ones."""

from collections.abc import Iterator
from math import ceil, gcd
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Ints
from exprbench.config.experiment import CVSettings
from exprbench.errors import InputError
from exprbench.stats.folds import class_counts_by_group, stratified_folds

# Under leave-one-out, single samples give the accuracy and stand in this repeat; later ones give the AUC.
SINGLES = 0
_FEW_SAMPLES = 50


class Split(NamedTuple):
    repeat: int
    fold: int
    test: Ints  # positions among the labelled samples


def _repeated_folds(y: Ints, groups: Ints, n_folds: int, repeats: int, seed: int) -> Iterator[Split]:
    for repeat in range(1, repeats + 1):
        folds = stratified_folds(y, groups, n_folds, np.random.default_rng([seed, repeat]))
        yield from (Split(repeat, fold, test) for fold, (_, test) in enumerate(folds, 1))


def _held_out_pairs(y: Ints, groups: Ints, max_pairs: int, seed: int) -> Iterator[Split]:
    """Hold out one group of each class. The pairs of one repeat are disjoint, like folds."""
    group_of, counts = class_counts_by_group(y, groups)
    sizes = (counts > 0).sum(axis=0)
    fewest, most = int(sizes.min()), int(sizes.max())
    repeats = min(most, ceil(max_pairs / fewest))
    if ((counts > 0).sum(axis=1) > 1).any():
        # A group with several classes cannot stand for one, so use the smallest folds that have all.
        yield from _repeated_folds(y, groups, fewest, repeats, seed)
        return
    rng = np.random.default_rng([seed, SINGLES])
    members = [
        rng.permutation(np.flatnonzero(counts[:, label])) for label in np.argsort(sizes, kind="stable")
    ]
    for repeat in range(repeats):
        # Walk through the larger class, stepping aside whenever the walk would repeat its pairs.
        shift = repeat * fewest + repeat * gcd(fewest, most) // most
        for fold in range(fewest):
            held = [members[0][fold], *(other[(fold + shift) % len(other)] for other in members[1:])]
            yield Split(repeat + 1, fold + 1, np.flatnonzero(np.isin(group_of, held)))


def make_splits(y: Ints, groups: Ints, cv: CVSettings) -> list[Split]:
    """Return the test sets of the config's `cv` block. A group is never split."""
    if not stratified_folds(y, groups, 2, np.random.default_rng(0)):
        raise InputError(
            "cross-validation needs each class in at least two groups (duplicate samples count as one). "
            "Check `group`, or add samples."
        )
    if cv.scheme == "loo":
        singles = [
            Split(SINGLES, fold, np.flatnonzero(groups == group))
            for fold, group in enumerate(np.unique(groups), 1)
        ]
        return singles + list(_held_out_pairs(y, groups, cv.max_pairs, cv.seed))
    if cv.scheme == "5x2":
        return list(_repeated_folds(y, groups, 2, 5, cv.seed))
    repeats = cv.repeats or (10 if len(y) < _FEW_SAMPLES else 1)
    return list(_repeated_folds(y, groups, cv.folds, repeats, cv.seed))


def training_positions(y: Ints, groups: Ints, split: Split, per_class: int | None, seed: int) -> Ints:
    """Return everything outside the test set, or `per_class` samples of each class, taken group by group."""
    train = np.setdiff1d(np.arange(len(y)), split.test)
    if per_class is None:
        return train
    turn_of_group = np.random.default_rng([seed, split.repeat, split.fold]).random(groups.max() + 1)
    queue = train[np.argsort(turn_of_group[groups[train]], kind="stable")]
    return np.sort(np.concatenate([queue[y[queue] == label][:per_class] for label in np.unique(y)]))
