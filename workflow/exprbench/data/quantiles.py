"""Quantile normalisation (Bolstad et al. 2003), with limma's handling of ties and missing values."""

import numpy as np

from exprbench.arrays import Floats

PERCENTILES = [5, 25, 50, 75, 95]


def _tied_ranks(ordered: Floats) -> Floats:
    edges = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
    return np.repeat((edges[:-1] + edges[1:] - 1) / 2, np.diff(edges))


def average_ranks(values: Floats) -> Floats:
    """Return ranks from 0, tied values sharing their mean. Importing scipy.stats would take longer."""
    order = np.argsort(values)
    ranks = np.empty(len(values))
    ranks[order] = _tied_ranks(values[order])
    return ranks


def percentiles(row: Floats) -> list[float]:
    ordered = np.sort(row.astype(np.float32))  # twice as fast, and exact enough for a picture
    positions = np.multiply(PERCENTILES, (np.searchsorted(ordered, np.float32("nan")) - 1) / 100)
    below, above = ordered[positions.astype(int)], ordered[np.ceil(positions).astype(int)]
    return (below + (above - below) * (positions % 1)).round(4).tolist()


def _stretched(ordered: Floats, length: int) -> Floats:
    if len(ordered) == length:
        return ordered
    return np.interp(np.linspace(0, 1, length), np.linspace(0, 1, len(ordered)), ordered)


def mean_quantiles(ordered: Floats) -> Floats:
    """Return the mean distribution of sorted samples, whose missing values come last."""
    present = (row[: np.searchsorted(row, np.nan)] for row in ordered)
    return np.divide(sum(_stretched(row, ordered.shape[1]) for row in present), len(ordered))


def match_quantiles(ordered: Floats, target: Floats) -> Floats:
    """Return the quantile of `target` at each rank of one sorted sample without missing values."""
    places = _tied_ranks(ordered) * ((len(target) - 1) / max(len(ordered) - 1, 1))
    below = places.astype(np.intp)
    return target[below] + (places - below) * np.diff(target, append=target[-1])[below]


def quantile_normalise(values: Floats) -> None:
    """Give every sample (row) the mean distribution, in place. Missing values stay missing."""
    # Sorting takes most of the time, so each sample's order is found once and kept.
    orders = np.empty(values.shape, dtype=np.int32)
    for row, order in zip(values, orders, strict=True):
        order[:] = np.argsort(row)
        row[:] = row.take(order)
    target = mean_quantiles(values)
    for row, order in zip(values, orders, strict=True):
        size = np.searchsorted(row, np.nan)
        row[order[:size]] = match_quantiles(row[:size], target)
        row[order[size:]] = np.nan
