"""Distances along paths through dense regions, and coordinates that reproduce them."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from exprbench.arrays import Floats

_LARGEST_EXPONENT = 690.0  # exp() overflows at 709, and a path adds up many edges
_NEGLIGIBLE = 0.1  # the share of the spectrum, and of its first eigenvalue, that may be left out


def path_distances(edges: Floats, rho: float, known: Floats | None = None) -> Floats:
    """Return ln(1 + P) / rho, where P is the cost of the cheapest path and an edge costs exp(rho d) - 1.

    `edges` holds the distances d between all samples. Given the `known` path distances within a graph,
    it holds those from new samples to the graph instead, and no path passes through a new sample.
    """
    in_logs = rho * max(edges.max(), 0 if known is None else known.max()) > _LARGEST_EXPONENT
    to_cost = np.asarray if in_logs else np.expm1
    direct = to_cost(rho * edges)
    cheapest = direct.copy()
    onward = cheapest if known is None else to_cost(rho * known)
    _shorten(cheapest, onward, direct.max(axis=1), bool(in_logs))
    return np.where(cheapest < direct, (cheapest if in_logs else np.log1p(cheapest)) / rho, edges)


@njit(cache=True)
def _shorten(costs: Floats, onward: Floats, ceilings: Floats, in_logs: bool) -> None:
    """Let paths go through each sample in turn. With `onward` the same array, this is Floyd-Warshall.

    No cost in a row exceeds its ceiling. With many genes, most detours do, and are passed over.
    """
    for via in range(len(onward)):
        second, nearest = onward[via], math.inf
        for end in range(len(second)):
            if end != via:
                nearest = min(nearest, second[end])
        for start in range(len(costs)):
            row, first = costs[start], costs[start, via]
            if (max(first, nearest) if in_logs else first + nearest) >= ceilings[start]:
                continue
            if in_logs:
                for end in range(len(row)):
                    low, high = min(first, second[end]), max(first, second[end])
                    if high < row[end]:
                        row[end] = min(row[end], high + math.log1p(math.exp(low - high) - math.exp(-high)))
            else:
                for end in range(len(row)):
                    row[end] = min(row[end], first + second[end])


class Embedding(NamedTuple):
    """Classical multidimensional scaling of some distances."""

    spectrum: Floats  # every eigenvalue, largest first
    points: Floats  # samples by kept components
    mean_squares: Floats  # each sample's mean squared distance

    @property
    def eigenvalues(self) -> Floats:
        return self.spectrum[: self.points.shape[1]]

    @property
    def total_variance(self) -> float:
        return float(self.eigenvalues.sum() / (len(self.points) - 1))

    def place(self, distances: Floats) -> Floats:
        """Return the coordinates of new samples, from their distances to the embedded ones."""
        return (self.mean_squares - distances**2) @ self.points / (2 * self.eigenvalues)


def embed(distances: Floats) -> Embedding:
    """Keep the components before the first that is negligible, both alone and for all that follow it."""
    squares = distances**2
    means = squares.mean(axis=1)
    spectrum, vectors = np.linalg.eigh((means + means[:, None] - squares - means.mean()) / 2)
    spectrum, vectors = spectrum[::-1], vectors[:, ::-1]
    explains_most = spectrum.cumsum() > (1 - _NEGLIGIBLE) * spectrum.sum()
    kept = np.argmax(explains_most & (spectrum < _NEGLIGIBLE * spectrum[0]))
    return Embedding(spectrum, np.ascontiguousarray(vectors[:, :kept] * np.sqrt(spectrum[:kept])), means)
