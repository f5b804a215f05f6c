import numpy as np
import pytest
from scipy.stats import ttest_ind
from sklearn.metrics import roc_auc_score

from exprbench.stats.auc import auc
from exprbench.stats.t_tests import pooled_t, welch_t


@pytest.mark.parametrize("decimals", [-1, 0, 1, 8])
def test_auc_equals_scikit_learns_with_ties(decimals):
    rng = np.random.default_rng(0)
    for shift in np.linspace(-2, 2, 9):
        is_positive = rng.permutation(np.arange(23) < 7)
        score = (rng.normal(size=23) + shift * is_positive).round(decimals)
        assert auc(is_positive, score) == pytest.approx(roc_auc_score(is_positive, score), abs=1e-14)


@pytest.mark.parametrize(("test", "equal_var"), [(pooled_t, True), (welch_t, False)])
def test_t_tests_equal_scipys(test, equal_var):
    X, y = np.random.default_rng(0).normal(size=(17, 30)), (np.arange(17) < 6).astype(int)
    expected = ttest_ind(X[y == 1], X[y == 0], equal_var=equal_var)
    np.testing.assert_allclose(test(X, y).t, expected.statistic)
    np.testing.assert_allclose(test(X, y).p, expected.pvalue)
    assert test(np.full((17, 1), 0.1), y).p[0] > 0.999
