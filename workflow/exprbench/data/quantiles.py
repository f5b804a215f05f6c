"""Quantile normalisation (Bolstad et al. 2003), with limma's handling of ties and missing values."""

import numpy as np

from exprbench.arrays import Floats


def _tied_ranks(ordered: Floats) -> Floats:
    edges = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
    return np.repeat((edges[:-1] + edges[1:] - 1) / 2, np.diff(edges))


def average_ranks(values: Floats) -> Floats:
    """Return ranks from 0, tied values sharing their mean. Importing scipy.stats would take longer."""
    order = np.argsort(values)
    ranks = np.empty(len(values))
    ranks[order] = _tied_ranks(values[order])
    return ranks


def quantile_normalise(values: Floats) -> None:
    """Give every sample (row) the mean distribution, in place. Missing values stay missing."""
    grid = np.linspace(0, 1, values.shape[1])
    target = np.zeros(len(grid))
    for row in values:
        ordered = np.sort(row[~np.isnan(row)])
        complete = len(ordered) == len(grid)
        target += ordered if complete else np.interp(grid, np.linspace(0, 1, len(ordered)), ordered)
    target /= len(values)
    for row in values:
        present = np.flatnonzero(~np.isnan(row))
        order = present[np.argsort(row[present])]
        row[order] = np.interp(_tied_ranks(row[order]) / max(len(order) - 1, 1), grid, target)
