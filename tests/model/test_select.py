import numpy as np
import pytest
from scipy import stats

from exprbench.config.methods import SelectSettings
from exprbench.model.select import choose, gene_p
from synthetic import study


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
    assert (
        choose(np.array([0.3, 0.01, 0.04, 0.9, 0.001]), SelectSettings(test="t", **limits)).tolist()
        == expected
    )
