import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exprbench.stats.folds import shuffle_labels, stratified_folds

designs = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12)), min_size=4, max_size=40)


@settings(derandomize=True, deadline=None)
@given(designs, st.integers(2, 10))
def test_folds_partition_the_samples_keep_groups_whole_and_hold_every_class(design, n_folds):
    y, groups = np.array(design).T
    folds = stratified_folds(y, groups, n_folds, np.random.default_rng(0))
    assert len(folds) <= n_folds
    if folds:
        assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    for train, test in folds:
        assert set(y[train]) == set(y[test]) == set(y)
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize(("sizes", "expected"), [((50, 23), 10), ((30, 4), 4), ((30, 1), 0)])
def test_folds_are_capped_at_the_minority_and_even(sizes, expected):
    y = np.repeat([0, 1], sizes)
    folds = stratified_folds(y, None, 10, np.random.default_rng(0))
    assert len(folds) == expected
    if folds:
        assert np.ptp([np.bincount(y[test]) for _, test in folds], axis=0).max() <= 1


def test_a_paired_design_is_shuffled_within_pairs():
    y, groups = np.tile([0, 1], 20), np.repeat(np.arange(20), 2)
    shuffled = shuffle_labels(y, groups, np.random.default_rng(0))
    assert (shuffled.reshape(-1, 2).sum(axis=1) == 1).all()
    assert 0.2 < (shuffled == y).mean() < 0.8


def test_replicates_keep_a_common_label():
    y, groups = np.repeat([0, 1], 30), np.repeat(np.arange(20), 3)
    shuffled = shuffle_labels(y, groups, np.random.default_rng(0))
    assert not np.ptp(shuffled.reshape(-1, 3), axis=1).any()
    assert shuffled.sum() == 30
    assert 0.2 < (shuffled == y).mean() < 0.8
