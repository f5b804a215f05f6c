import numpy as np
import pytest
from scipy import stats

from exprbench.stats.rank_tests import kruskal_wallis, top_genes_by_rank_test


@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_equals_scipy_with_ties_and_signed_zeros(n_classes, decimals):
    rng = np.random.default_rng(n_classes)
    X, y = rng.normal(size=(43, 1000)).round(decimals), rng.permutation(43) % n_classes
    expected = stats.kruskal(*(X[y == label] for label in range(n_classes))).statistic
    np.testing.assert_allclose(kruskal_wallis(X, y), expected, atol=1e-10)


def test_two_classes_give_the_rank_sum_tests_p():
    X, y = np.random.default_rng(0).poisson(2, size=(30, 50)), np.arange(30) // 19
    expected = stats.mannwhitneyu(X[y == 0], X[y == 1], use_continuity=False, method="asymptotic").pvalue
    np.testing.assert_allclose(stats.chi2.sf(kruskal_wallis(X, y), 1), expected)


def test_ranking_drops_constant_genes_and_breaks_ties_by_column():
    rising = np.arange(6.0)
    X, y = np.column_stack([np.ones(6), [0, 5, 1, 4, 2, 3], -rising, rising]), np.arange(6) // 3
    assert top_genes_by_rank_test(X, y, 10).tolist() == [2, 3, 1]
    assert top_genes_by_rank_test(X, y, 1).tolist() == [2]
    assert top_genes_by_rank_test(X, y, None).tolist() == [0, 1, 2, 3]
