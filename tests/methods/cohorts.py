"""Simulated data that several test files share."""

import numpy as np
from scipy import stats


def cohort(n_samples, n_genes, effect=1.0, seed=0):
    """Correlated genes of unequal spread, with one positive in three."""
    rng = np.random.default_rng(seed)
    y = (np.arange(n_samples) % 3 == 0).astype(int)
    X = rng.normal(size=(n_samples, n_genes)) + 0.5 * rng.normal(size=(n_samples, 1))
    X[:, :10] += effect * y[:, None]
    return X * np.linspace(0.5, 2, n_genes) + 3, y


def planted(effect, seed=0):
    y = (np.arange(45) % 3 == 0).astype(int)
    X = np.random.default_rng(seed).normal(5, 1, size=(45, 40))
    X[:, :5] += effect * y[:, None]
    return X, y


def passing(X, y):
    return np.flatnonzero(stats.ttest_ind(X[y == 0], X[y == 1]).pvalue < 0.001)
