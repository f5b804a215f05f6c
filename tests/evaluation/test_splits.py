import numpy as np
import pytest

from exprbench.errors import InputError
from exprbench.evaluation.design import draw_design
from exprbench.evaluation.splits import SINGLES, make_splits, training_positions
from synthetic import CV, dataset_of, study


def splits_of(sizes, groups=None, **cv):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return y, make_splits(y, np.arange(len(y)) if groups is None else groups, CV.replace(**cv))


@pytest.mark.parametrize(("sizes", "repeats"), [((25, 24), 10), ((25, 25), 1)])
def test_small_datasets_are_repeated_by_default(sizes, repeats):
    _, splits = splits_of(sizes, repeats=None)
    assert len({tuple(split.test) for split in splits}) == len(splits) == 5 * repeats


@pytest.mark.parametrize("sizes", [(12, 12), (4, 10), (9, 6), (2, 2)])
def test_leave_one_out_holds_out_each_sample_and_each_pair_once(sizes):
    y, splits = splits_of(sizes, scheme="loo")
    assert [list(split.test) for split in splits if split.repeat == SINGLES] == [[i] for i in range(len(y))]
    pairs = [tuple(split.test) for split in splits if split.repeat != SINGLES]
    assert sorted(pairs) == [(a, b) for a in np.flatnonzero(y == 0) for b in np.flatnonzero(y == 1)]


def test_a_subset_of_pairs_is_disjoint_within_a_repeat_and_reaches_every_sample():
    y, splits = splits_of((20, 90), scheme="loo")
    pairs = [split for split in splits if split.repeat != SINGLES]
    assert len({tuple(split.test) for split in pairs}) == len(pairs) == 200
    assert len(np.unique([split.test for split in pairs if split.repeat == 1])) == 40
    assert len(np.unique([split.test for split in pairs])) == len(y)


@pytest.mark.parametrize("scheme", ["kfold", "loo", "5x2"])
@pytest.mark.parametrize("groups", [np.tile(np.arange(12), 2), np.repeat(np.arange(8), 3)])
def test_no_group_spans_training_and_test(scheme, groups):
    y, splits = splits_of((12, 12), groups, scheme=scheme)
    for split in splits:
        train = training_positions(y, groups, split, None, seed=1)
        assert not set(groups[train]) & set(groups[split.test])
        assert split.repeat == SINGLES or set(y[split.test]) == {0, 1}


def test_subsampling_takes_whole_pairs_and_is_nested():
    groups = np.tile(np.arange(12), 2)
    y, splits = splits_of((12, 12), groups)
    three, five = (training_positions(y, groups, splits[0], size, seed=1) for size in (3, 5))
    assert list(np.bincount(y[five])) == [5, 5]
    assert len(set(groups[five])) == 5
    assert set(three) < set(five) and not set(five) & set(splits[0].test)


def test_a_class_in_one_group_is_refused():
    with pytest.raises(InputError, match="at least two groups"):
        splits_of((3, 3), np.array([0, 0, 0, 1, 2, 3]))


def test_duplicates_join_their_groups_even_through_an_unlabelled_sample():
    X, y = study(0, sizes=(6, 6), n_genes=600, shift=0)
    X.iloc[2] = X.iloc[1] + np.random.default_rng(0).normal(0, 0.01, 600)
    y[2] = -1
    dataset = dataset_of("d", X, y)
    dataset.samples.loc[X.index[:4], "group"] = ["p", "p", "q", "q"]
    groups = draw_design(dataset, CV).samples["group"]
    assert list(groups) == [X.index[0]] * 3 + list(X.index[4:])
