"""From samples to scores: the graph, its embedding and the transductive SVM."""

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.boundary import centre_on_classes
from exprbench.methods.lds.graph import Embedding, embed, path_distances
from exprbench.methods.lds.tsvm import anneal
from exprbench.stats.distances import squared_distances

_FEWEST_TO_BALANCE = 20  # fewer unlabelled samples cannot be expected to share the training class ratio


def _edges(samples: Floats, test: Floats, joins: bool) -> tuple[Floats, Floats]:
    """Return the distances within the graph, and from test samples to it, in units of the graph's mean."""
    centre = samples.mean(axis=0)  # distances come from inner products, which an offset would swamp
    nodes = (np.vstack([samples, test]) if joins else samples) - centre
    within = np.sqrt(squared_distances(nodes, nodes))
    outside = within[len(samples) :] if joins else np.sqrt(squared_distances(test - centre, nodes))
    mean = within.mean() or 1.0
    return within / mean, outside / mean


def _separate(embedding: Embedding, y: Ints, n_unlabelled: int, costs: Floats) -> tuple[Floats, Floats]:
    """Return the weights (costs by components) and intercepts of the transductive SVM at each cost.

    The balance constraint sets the mean score of some samples to the mean label. Test samples are
    never among them: one that is held out alone would get that score whatever its class.
    """
    points, signs = embedding.points, 2.0 * y - 1
    if not points.size:  # all samples are alike
        return np.zeros((len(costs), 0)), np.zeros(len(costs))
    first = len(y) if n_unlabelled >= _FEWEST_TO_BALANCE else 0
    centred = points - points[first : len(y) + n_unlabelled].mean(axis=0)
    fits = [anneal(centred, signs, signs.mean(), cost / embedding.total_variance) for cost in costs]
    weights, intercepts = zip(*(centre_on_classes(fit, points[: len(y)], y) for fit in fits), strict=True)
    return np.array(weights), np.array(intercepts)


def solve(samples: Floats, y: Ints, test: Floats, costs: Floats, rhos: Floats, mode: str) -> Floats:
    """Return scores as rhos by costs by test samples. The labelled `samples` come first."""
    joins = mode == "transductive"
    edges, test_edges = _edges(samples, test, joins)
    scores = np.empty((len(rhos), len(costs), len(test)))
    all_direct = False
    for position in reversed(range(len(rhos))):
        # Once no path beats a direct edge, none does at a smaller rho, and the model stays the same.
        if not all_direct:
            distances = path_distances(edges, rhos[position])
            all_direct = np.array_equal(distances, edges)
            embedding = embed(distances)
            weights, intercepts = _separate(embedding, y, len(samples) - len(y), costs)
        if joins:
            points = embedding.points[len(samples) :]
        else:
            points = embedding.place(path_distances(test_edges, rhos[position], distances))
        scores[position] = weights @ points.T + intercepts[:, None]
    return scores
