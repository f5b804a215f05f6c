from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from exprbench.methods.steps.select import choose, gene_p
from scipy import stats

from exprbench.stats.aw_fisher import aw_fisher, best_subset_p
from exprbench.stats.combat import combat
from synthetic import study

SVA = Path(__file__).parents[1] / "reference" / "sva"


def test_combat_agrees_with_sva():
    given, expected = (np.loadtxt(SVA / name) for name in ("input.tsv", "adjusted.tsv"))
    batches = [given[given[:, 0] == batch, 1:] for batch in (1, 2, 3)]
    deviations = [found.apply(batch) for found, batch in zip(combat(batches), batches, strict=True)]
    adjusted = np.vstack(deviations) + given[:, 1:].mean(axis=0)
    np.testing.assert_allclose(adjusted[:, :-1], expected[:, 1:-1], atol=1e-4)  # sva stops iterating there
    np.testing.assert_allclose([batch[:, -1].mean() for batch in deviations], 0, atol=1e-12)


def test_combat_stays_finite_when_batches_are_equal_or_constant():
    values = study(0)[0].to_numpy()
    for batches in ([values, values], [values, np.ones_like(values)], [values[:1], values]):
        assert all(np.isfinite(found.apply(values)).all() for found in combat(batches))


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


def test_gene_tests_agree_with_scipy():
    X, y = study(0, sizes=(9, 14))
    X = X.to_numpy().round(1)
    a, b = X[y == 0], X[y == 1]
    for test, expected in {
        "t": stats.ttest_ind(a, b),
        "welch": stats.ttest_ind(a, b, equal_var=False),
        "rank_sum": stats.mannwhitneyu(a, b, method="asymptotic", use_continuity=False),
    }.items():
        np.testing.assert_allclose(gene_p(test, X, y), expected.pvalue, rtol=1e-8)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"p": 0.05}, [1, 2, 4]),
        ({"fdr": 0.05}, [1, 4]),
        ({"top": 1}, [4]),
        ({"p": 0.05, "top": 2}, [1, 4]),
        ({"p": 1e-9}, [4]),
        ({"p": 1e-9, "at_least": 4}, [0, 1, 2, 4]),
        ({"top": 99}, [0, 1, 2, 3, 4]),
    ],
)
def test_limits(limits, expected):
    assert choose(np.array([0.3, 0.01, 0.04, 0.9, 0.001]), {"at_least": 1} | limits).tolist() == expected
