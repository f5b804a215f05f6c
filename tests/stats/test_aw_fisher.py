from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from exprbench.stats.aw_fisher import aw_fisher, best_subset_p


def test_the_statistic_is_the_best_of_all_subsets():
    p = np.random.default_rng(0).random((20, 4)) ** 3
    subsets = [list(subset) for size in range(1, 5) for subset in combinations(range(4), size)]
    expected = [min(stats.combine_pvalues(row[subset]).pvalue for subset in subsets) for row in p]
    np.testing.assert_allclose(best_subset_p(-np.log(p)), expected)


@pytest.mark.parametrize("n_studies", [2, 7])
def test_aw_fisher_is_uniform_under_the_null(n_studies):
    p = aw_fisher(np.random.default_rng(5).random((100_000, n_studies)))
    for level in (0.002, 0.01, 0.05, 0.5):
        assert (p < level).mean() == pytest.approx(level, rel=0.15)


def test_aw_fisher_uses_the_studies_that_measure_a_gene():
    p = aw_fisher(np.array([[0.01, 0.02, 0.9, np.nan], [np.nan, 0.03, np.nan, np.nan], [0, 0, 0, 0]]))
    assert p[0] == pytest.approx(0.0076, rel=0.06)
    assert p[1] == pytest.approx(0.03)
    assert 0 < p[2] < 1e-200
