"""scikit-learn's k-means and silhouettes, without the input checks that are most of their time."""

import math

import numpy as np
from sklearn.cluster import KMeans

from exprbench.arrays import Floats, Ints

_ROWS_AT_ONCE = 64  # keeps a block of distances in the processor's cache


def _distance_factors(points: Floats) -> tuple[Floats, Floats]:
    """Return two matrices whose product holds the squared distances between the points."""
    squares, ones = np.einsum("ij,ij->i", points, points), np.ones(len(points))
    return np.column_stack([-2 * points, squares, ones]), np.vstack([points.T, ones, squares])


def _first_centres(points: Floats, count: int, random_state: np.random.RandomState) -> Floats:
    """Greedy k-means++, with the same random draws as scikit-learn's."""
    left, right = _distance_factors(points)
    chosen = [int(random_state.uniform() * len(points))]
    nearest = np.maximum(left[chosen[0]] @ right, 0)
    for draws in random_state.uniform(size=(count - 1, 2 + int(math.log(count)))):
        running = nearest.cumsum()
        candidates = running.searchsorted(draws * running[-1])
        options = np.minimum(left[candidates] @ right, nearest)
        best = options.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = np.maximum(options[best], 0)
    return points[chosen]


def k_means(points: Floats, count: int, restarts: int, random_state: int) -> Ints:
    """Return each point's cluster."""
    return KMeans(count, init=_first_centres, n_init=restarts, random_state=random_state).fit_predict(points)


def silhouettes(points: Floats, labels: Ints) -> Floats:
    """Return each point's silhouette width, which is 0 for a point that is alone in its cluster."""
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    order, each = np.argsort(own, kind="stable"), np.arange(len(points))
    left, right = _distance_factors(points[order])
    totals = np.empty((len(points), len(sizes)))
    for start in range(0, len(points), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        distances = left[block] @ right
        np.fill_diagonal(distances[:, block], 0)
        np.sqrt(np.abs(distances, out=distances), out=distances)  # rounding can leave a zero negative
        totals[order[block]] = np.add.reduceat(distances, sizes.cumsum() - sizes, axis=1)
    within = totals[each, own] / np.maximum(sizes[own] - 1, 1)
    totals[each, own] = np.inf
    between = (totals / sizes).min(axis=1)
    larger = np.maximum(within, between)
    defined = (sizes[own] > 1) & (larger > 0) & np.isfinite(larger)
    return np.divide(between - within, larger, out=np.zeros(len(points)), where=defined)
