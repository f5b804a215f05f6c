import numpy as np
import pytest

from exprbench.stats.selection import significant_genes, top_genes


@pytest.mark.parametrize("count", [0, 1, 7, 40, 99])
def test_top_genes_equal_a_stable_sort(count):
    strength = np.random.default_rng(0).integers(6, size=40).astype(float)
    assert top_genes(strength, count).tolist() == sorted(range(40), key=lambda g: -strength[g])[:count]


@pytest.mark.parametrize(
    ("threshold", "at_least", "expected"),
    [
        (0.05, 1, [1, 3]),
        (0.001, 1, [3]),
        (0.001, 0, []),
        (0.001, 3, [1, 3, 4]),
        (0.001, 9, [0, 1, 2, 3, 4]),
        (None, 1, [0, 1, 2, 3, 4]),
    ],
)
def test_significant_genes_fall_back_to_the_best(threshold, at_least, expected):
    p = np.array([np.nan, 0.02, 0.9, 0.01, 0.05])
    assert significant_genes(p, threshold, at_least).tolist() == expected
