from itertools import combinations, product

import numpy as np
import pytest

from exprbench.methods.midclass.itemsets import count_holders, maximal_itemsets


def as_sets(rows):
    return [frozenset(row[row >= 0].tolist()) for row in rows]


def random_samples(rng, n_samples, n_genes):
    """Three items per gene, from sparse to dense, with gaps."""
    shares = rng.dirichlet(np.full(4, rng.choice([0.2, 1, 5])), size=n_genes)
    codes = np.column_stack([rng.choice(4, size=n_samples, p=share) for share in shares])
    return np.where(codes == 3, -1, codes + 3 * np.arange(n_genes)).astype(np.int32)


def assert_maximal_among(frequent, samples, min_count):
    expected = {itemset for itemset in frequent if itemset and not any(itemset < other for other in frequent)}
    found = as_sets(maximal_itemsets(samples, min_count, 10_000))
    assert set(found) == expected
    assert len(found) == len(expected)


@pytest.mark.parametrize("n_samples", [1, 2, 9, 63, 64, 65, 128, 150])
@pytest.mark.parametrize("seed", range(8))
def test_equals_counting_every_itemset(n_samples, seed):
    samples = random_samples(np.random.default_rng([seed, n_samples]), n_samples, 4)
    every = np.array(list(product(*([-1, *range(3 * g, 3 * g + 3)] for g in range(4)))), dtype=np.int32)[1:]
    counts = ((every[:, None] == samples) | (every[:, None] < 0)).all(axis=2).sum(axis=1)
    assert count_holders(every, samples).tolist() == counts.tolist()
    for min_count in {1, 2, 3, 5, n_samples // 4 + 1, n_samples // 2 + 1, n_samples, n_samples + 1}:
        assert_maximal_among(as_sets(every[counts >= min_count]), samples, min_count)


@pytest.mark.parametrize("min_count", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("seed", range(12))
def test_equals_intersecting_samples_on_many_genes(min_count, seed):
    samples = random_samples(np.random.default_rng(seed), 11, 40)
    shared = {frozenset.intersection(*chosen) for chosen in combinations(as_sets(samples), min_count)}
    assert_maximal_among(shared, samples, min_count)


@pytest.mark.parametrize(("min_count", "n_itemsets"), [(1, 10), (2, 45), (5, 252)])
def test_budget_is_exact(min_count, n_itemsets):
    each_lacks_one = np.where(np.eye(10), -1, np.arange(10)).astype(np.int32)
    assert len(maximal_itemsets(each_lacks_one, min_count, n_itemsets)) == n_itemsets
    assert maximal_itemsets(each_lacks_one, min_count, n_itemsets - 1) is None


def test_one_long_itemset_is_found_without_visiting_its_subsets():
    each_lacks_one = np.where(np.eye(100, 60), -1, np.arange(60)).astype(np.int32)
    assert maximal_itemsets(each_lacks_one, 30, 1).tolist() == [list(range(60))]
