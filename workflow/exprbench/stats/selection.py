"""Choosing genes from a statistic per gene. Ties always go to the earlier column."""

import numpy as np

from exprbench.arrays import Floats, Ints


def top_genes(strength: Floats, count: int) -> Ints:
    """Return the positions of the `count` largest values, largest first."""
    if 0 < count < len(strength):
        contenders = np.flatnonzero(strength >= np.partition(strength, -count)[-count])
    else:
        contenders = np.arange(len(strength))
    return contenders[np.argsort(-strength[contenders], kind="stable")[:count]]


def significant_genes(p: Floats, threshold: float | None, at_least: int = 1) -> Ints:
    """Return, in column order, the genes with p below `threshold`, or else the `at_least` best.

    A threshold of None keeps every gene.
    """
    if threshold is None:
        return np.arange(len(p))
    passed = np.flatnonzero(p < threshold)
    return passed if len(passed) >= at_least else np.sort(top_genes(-np.nan_to_num(p, nan=1.0), at_least))
