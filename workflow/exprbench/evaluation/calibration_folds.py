"""The extra fits whose held-out scores calibrate each outer fold, none of which sees that fold's labels."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Ints
from exprbench.stats.folds import stratified_folds

# Three blocks leave too few samples to train on; five cost nearly twice as much and gain little.
_BLOCKS = 4
_INNER_FOLDS = 3


class InnerFit(NamedTuple):
    train: Ints
    held_out: dict[int, Ints]  # by the number of the outer split that their scores calibrate


def _shared_fits(y: Ints, tests: Sequence[Ints]) -> list[InnerFit]:
    """Deal the folds into blocks. A fit that lacks two blocks scores each for the folds of the other."""
    # Folds of one class, as under leave-one-out, are dealt class by class.
    order = sorted(range(len(tests)), key=lambda split: np.unique(y[tests[split]]).tolist())
    blocks = [order[block::_BLOCKS] for block in range(_BLOCKS)]
    fits = []
    for a, b in combinations(blocks, 2):
        in_a, in_b = (np.concatenate([tests[split] for split in block]) for block in (a, b))
        train = np.setdiff1d(np.arange(len(y)), np.append(in_a, in_b))
        fits.append(InnerFit(train, dict.fromkeys(a, in_b) | dict.fromkeys(b, in_a)))
    return fits


def calibration_folds(
    y: Ints, groups: Ints, splits: Sequence[tuple[Ints, Ints]], seed: int
) -> list[InnerFit]:
    """Return the inner fits for the (train, test) positions of one repeat, whose test sets cover the samples.

    Six fits serve all splits where they can. Otherwise each training set gets folds of its own,
    or none if it has a class in a single group.
    """
    if len(splits) >= _BLOCKS and all(len(train) + len(test) == len(y) for train, test in splits):
        fits = _shared_fits(y, [test for _, test in splits])
        if all(np.isin(y, y[fit.train]).all() for fit in fits):
            return fits
    return [
        InnerFit(train[inner], {split: train[held_out]})
        for split, (train, _) in enumerate(splits)
        for inner, held_out in stratified_folds(
            y[train], groups[train], _INNER_FOLDS, np.random.default_rng([seed, split])
        )
    ]
