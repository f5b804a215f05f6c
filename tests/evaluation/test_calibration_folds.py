import numpy as np
import pytest

from exprbench.evaluation.calibration_folds import calibration_folds
from exprbench.evaluation.splits import training_positions
from simulated_predictions import design


def first_repeat(per_class=None, **plan):
    y, groups, splits = design(**plan)
    own = [split for split in splits if split.repeat == splits[0].repeat]
    return y, groups, [(training_positions(y, groups, split, per_class, 1), split.test) for split in own]


@pytest.mark.parametrize(
    ("plan", "n_fits"),
    [
        ({"sizes": (30, 12)}, 6),
        ({"sizes": (4, 4), "copies": 3}, 6),
        ({"sizes": (5, 9, 7)}, 6),
        ({"sizes": (20, 4), "scheme": "loo"}, 6),
        ({"sizes": (10, 10), "scheme": "5x2", "copies": 2}, 6),
        ({"sizes": (10, 10), "folds": 3}, 9),
        ({"sizes": (3, 3)}, 6),
        ({"sizes": (20, 20), "per_class": 5}, 30),
    ],
)
def test_a_fold_is_calibrated_within_its_own_training_set(plan, n_fits):
    y, groups, splits = first_repeat(**plan)
    fits = calibration_folds(y, groups, splits, 1)
    assert len(fits) == n_fits
    for number, (train, _) in enumerate(splits):
        serving = [(fit.train, fit.held_out[number]) for fit in fits if number in fit.held_out]
        for inner, held_out in serving:
            assert {*inner, *held_out} <= {*train}
            assert not {*groups[inner]} & {*groups[held_out]}
            assert {*y[inner]} == {*y}
        scored = np.concatenate([held_out for _, held_out in serving])
        assert len({*scored}) == len(scored) >= 0.7 * len(train)
        assert {*y[scored]} == {*y}


def test_two_against_two_cannot_be_calibrated():
    assert calibration_folds(*first_repeat(sizes=(2, 2)), 1) == []
