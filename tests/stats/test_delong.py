import numpy as np
import pytest

from exprbench.stats.delong import delong_test

IS_POSITIVE = np.arange(16) < 7
A = np.array([9, 7, 7, 6, 4, 8, 3, 5, 4, 4, 2, 1, 3, 7, 0, 2.0])
B = np.array([5, 9, 2, 6, 6, 3, 1, 5, 7, 2, 2, 4, 0, 6, 3, 1.0])
PROC = (0.2222222222222, -0.0370193100385, 0.4814637544829, 0.0929409722337)  # roc.test, R's pROC 1.19.1


def test_it_equals_proc_with_ties():
    assert delong_test(IS_POSITIVE, A, B) == pytest.approx(PROC, abs=1e-11)


def test_copies_within_a_group_add_nothing():
    copies = np.arange(16).repeat(3)
    assert delong_test(IS_POSITIVE[copies], A[copies], B[copies], copies) == pytest.approx(PROC)


def test_groups_with_both_classes_keep_the_false_rate():
    rng, groups, is_positive = np.random.default_rng(0), np.arange(100) // 4, np.arange(100) % 2 == 1
    shared = np.tile(rng.normal(size=(500, 2, 25, 2)), 2).reshape(500, 2, 100)
    scores = shared + rng.normal(size=shared.shape) / 3 + is_positive
    assert 0.02 < np.mean([delong_test(is_positive, a, b, groups).p < 0.05 for a, b in scores]) < 0.09


def test_equal_scores_have_p_one_and_a_single_positive_has_none():
    assert delong_test(IS_POSITIVE, A, 2 * A).p == 1
    assert np.isnan(delong_test(np.arange(16) == 0, A, B).p)
