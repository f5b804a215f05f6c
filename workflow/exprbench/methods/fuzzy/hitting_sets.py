"""One rule per training sample, from a greedy hitting set of the genes that tell it from other classes."""

import numpy as np

from exprbench.arrays import Ints


def sample_rules(levels: Ints, y: Ints) -> Ints:
    """Return samples by genes: the sample's level where its rule uses the gene, else -1.

    Each step adds the first gene that discerns the sample from most of its remaining rivals.
    The rules of a class take their steps together, so that counting is a matrix product.
    """
    rules = np.full(levels.shape, -1, dtype=np.int8)
    if not levels.size:
        return rules
    for label in np.unique(y):
        growing, rivals = np.flatnonzero(y == label), levels[y != label]
        rivals_at = [(rivals == level).astype(np.float32) for level in range(1, levels.max() + 1)]
        remaining = np.ones((len(growing), len(rivals)), dtype=np.float32)
        while len(growing):
            own, n_remaining = levels[growing], remaining.sum(axis=1)
            at_lowest = np.repeat(n_remaining[:, None], levels.shape[1], axis=1)
            alike = np.zeros_like(at_lowest)
            for level, indicator in enumerate(rivals_at, start=1):
                at_level = remaining @ indicator
                alike += at_level * (own == level)
                at_lowest -= at_level
            alike += at_lowest * (own == 0)
            genes = alike.argmin(axis=1)
            rules[growing, genes] = levels[growing, genes]
            remaining *= levels[growing, genes, None] == rivals[:, genes].T
            n_left = remaining.sum(axis=1)
            has_twin = n_left == n_remaining  # no gene discerns this rival, so the rule takes them all
            rules[growing[has_twin]] = own[has_twin]
            unfinished = (n_left > 0) & ~has_twin
            growing, remaining = growing[unfinished], remaining[unfinished]
    return rules
