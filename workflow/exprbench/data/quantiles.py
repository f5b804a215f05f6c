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
    # Sorting takes most of the time, so each sample's order is found once and kept.
    orders = np.empty(values.shape, dtype=np.int32)
    sizes = len(grid) - np.isnan(values).sum(axis=1)
    for row, order, size in zip(values, orders, sizes, strict=True):
        order[:] = np.argsort(row)  # missing values come last
        row[:] = row.take(order)
        target += row if size == len(grid) else np.interp(grid, np.linspace(0, 1, size), row[:size])
    target /= len(values)
    by_half_rank = np.interp(np.linspace(0, 1, 2 * len(grid) - 1), grid, target)
    for row, order, size in zip(values, orders, sizes, strict=True):
        ranks = _tied_ranks(row[:size])
        if size == len(grid):
            row[order] = by_half_rank.take((2 * ranks).astype(np.intp))
        else:
            row[order[:size]] = np.interp(ranks / max(size - 1, 1), grid, target)
            row[order[size:]] = np.nan
