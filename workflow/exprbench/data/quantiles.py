"""Quantile normalisation (Bolstad et al. 2003), with limma's handling of ties and missing values."""

import numpy as np

from exprbench.arrays import Floats


def average_ranks(values: Floats) -> Floats:
    """Return ranks from 0, tied values sharing their mean. Importing scipy.stats would take longer."""
    order = np.argsort(values)
    ordered = values[order]
    edges = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((edges[:-1] + edges[1:] - 1) / 2, np.diff(edges))
    return ranks


def _at_positions(ordered: Floats, positions: Floats) -> Floats:
    below = positions.astype(np.intp)
    above = np.minimum(below + 1, len(ordered) - 1)
    return ordered[below] + (positions - below) * (ordered[above] - ordered[below])


def quantile_normalise(values: Floats) -> None:
    """Give every sample (row) the mean distribution, in place. Missing values stay missing."""
    width = values.shape[1]
    target = np.zeros(width)
    for row in values:
        ordered = np.sort(row[~np.isnan(row)])
        if len(ordered) < width:
            ordered = _at_positions(ordered, np.linspace(0, len(ordered) - 1, width))
        target += ordered
    target /= len(values)
    for row in values:
        present = ~np.isnan(row)
        stretch = (width - 1) / max(present.sum() - 1, 1)
        row[present] = _at_positions(target, average_ranks(row[present]) * stretch)
