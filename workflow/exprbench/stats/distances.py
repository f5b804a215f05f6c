"""Euclidean distances by a matrix product, for code that must start without scikit-learn."""

import numpy as np

from exprbench.arrays import Floats


def squared_distances(rows: Floats, others: Floats) -> Floats:
    """Return rows by others. Centre both alike first: a large offset would swamp the differences."""
    squares = -2 * (rows @ others.T) + np.einsum("ij,ij->i", rows, rows)[:, None]
    squares += np.einsum("ij,ij->i", others, others)
    if rows is others:
        np.fill_diagonal(squares, 0)
    return np.maximum(squares, 0)
