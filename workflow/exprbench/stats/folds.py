"""Stratified folds and shuffles that keep groups whole, for outer and inner cross-validation alike."""

import numpy as np
from scipy.special import gammaln

from exprbench.arrays import Ints

_MOST_LABELLINGS = 2000


def class_counts_by_group(y: Ints, groups: Ints | None) -> tuple[Ints, Ints]:
    """Return each sample's group number, and the groups-by-classes table of sample counts."""
    group_of = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    classes, class_of = np.unique(y, return_inverse=True)
    counts = np.zeros((group_of.max() + 1, len(classes)), dtype=np.int64)
    np.add.at(counts, (group_of, class_of), 1)
    return group_of, counts


def _deal(counts: Ints, n_folds: int, rng: np.random.Generator) -> tuple[Ints, bool]:
    """Give each group to the fold that needs its classes most; say if every fold got every class."""
    present = counts > 0
    rarity = np.where(present, present.sum(axis=0), len(counts)).min(axis=1)
    order = np.lexsort((rng.random(len(counts)), -counts.sum(axis=1), rarity, -present.sum(axis=1)))
    held = np.zeros((n_folds, counts.shape[1]), dtype=np.int64)
    fold_of = np.empty(len(counts), dtype=np.int64)
    for group in order:
        gaps_filled = (held[:, present[group]] == 0).sum(axis=1)
        fold_of[group] = np.lexsort((held.sum(axis=1), held @ counts[group], -gaps_filled))[0]
        held[fold_of[group]] += counts[group]
    return fold_of, bool(held.all())


def stratified_folds(
    y: Ints, groups: Ints | None, n_folds: int, rng: np.random.Generator
) -> list[tuple[Ints, Ints]]:
    """Return (train, test) positions for at most `n_folds` folds, each with every class on both sides.

    There are fewer folds when a class has fewer groups, and none when it has only one.
    """
    group_of, counts = class_counts_by_group(y, groups)
    for k in range(min(n_folds, int((counts > 0).sum(axis=0).min())), 1, -1):
        fold_of_group, complete = _deal(counts, k, rng)
        if complete:
            fold_of = fold_of_group[group_of]
            return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(k)]
    return []


def shuffle_labels(y: Ints, groups: Ints | None, rng: np.random.Generator) -> Ints:
    """Permute labels under the null of no signal, keeping class counts and the group design.

    Groups of one size swap their sets of labels; a group with several classes also mixes its own.
    """
    group_of, counts = class_counts_by_group(y, groups)
    sizes = counts.sum(axis=1)
    by_group = np.lexsort((rng.random(len(y)), group_of))
    shuffled = np.empty_like(y)
    for size in np.unique(sizes):
        members = by_group[sizes[group_of[by_group]] == size].reshape(-1, size)
        shuffled[members] = rng.permuted(y[rng.permutation(members)], axis=1)
    return shuffled


def exchangeable_units(y: Ints, groups: Ints | None) -> tuple[Ints, Ints, Ints]:
    """Return each sample's unit, and each unit's class and stratum. Units swap labels within a stratum.

    A group's samples of one class are one unit, whatever their number, and a group of several classes is
    a stratum. Where such groups are few and large, like hospitals, each of their samples is a unit.
    """
    group_of, counts = class_counts_by_group(y, groups)
    mixed = ((counts > 0).sum(axis=1) > 1)[group_of]
    names = np.unique([group_of, y], axis=1, return_inverse=True)[1]
    if len(counts) < max(6, counts.max()):
        names = np.where(mixed, len(y) + np.arange(len(y)), names)
    _, first, unit_of = np.unique(names, return_index=True, return_inverse=True)
    return unit_of, y[first], np.where(mixed, group_of + 1, 0)[first]


def labellings(y: Ints, strata: Ints, rng: np.random.Generator) -> Ints:
    """Return `y` and its distinct shuffles within strata, as rows: all of them, or 2,000 at random."""
    stratum_of, counts = class_counts_by_group(y, strata)
    log_possible = gammaln(counts.sum(axis=1) + 1).sum() - gammaln(counts + 1).sum()
    wanted = round(np.exp(min(log_possible, np.log(_MOST_LABELLINGS))))
    found = {y.tobytes(): y}
    while len(found) < wanted:
        drawn = np.tile(y, (wanted, 1))
        for stratum in np.flatnonzero((counts > 0).sum(axis=1) > 1):
            members = stratum_of == stratum
            drawn[:, members] = rng.permuted(drawn[:, members], axis=1)
        found |= {row.tobytes(): row for row in drawn}
    return np.array(list(found.values())[:wanted])
