"""A simulated clinic, for tests that go from a benchmark to new patients."""

import numpy as np
import pandas as pd

import exprbench


def patients(seed, n=60, n_genes=40, shift=1.2, n_signal=6):
    """Return log values and labels. The ill are raised in the first genes; every seed has the same truth."""
    rng, ill = np.random.default_rng(seed), np.arange(n) % 2
    values = rng.normal(size=(n, n_genes)) + np.random.default_rng(0).uniform(5, 11, n_genes)
    values[:, :n_signal] += shift * ill[:, None]
    names = [f"p{seed}_{at:04}" for at in range(n)]
    X = pd.DataFrame(values, names, [f"XLOC_{gene:06}" for gene in range(n_genes)])
    return X, pd.Series(np.array(["healthy", "ill"])[ill], names)


def clinic(y, seed=0):
    """Return an age that tells something of the class, and a sex with gaps that tells nothing."""
    rng = np.random.default_rng(seed)
    age = rng.normal(55, 8, len(y)) + 12 * (y == "ill")
    return pd.DataFrame({"age": age.round(), "sex": rng.choice(["f", "m", None], len(y))}, y.index)


def benchmark(X, y, methods, **settings):
    settings = {"values": "log", "cv": {"folds": 5, "repeats": 1}, "random_lists": 0} | settings
    return exprbench.benchmark(X, y, methods, progress=False, **settings)
