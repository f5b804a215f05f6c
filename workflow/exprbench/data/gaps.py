"""Values that were not measured, or not detected. Matrices are samples by features, NaN where missing."""

import numpy as np

from exprbench.arrays import Floats
from exprbench.data.scale import ABOVE_ANY_LOG, SEQUENCED
from exprbench.data.work import Work

_LOW_CODES = (-99, -999, -9999)
_HIGH_CODES = (999, 9999)


def blank_codes(values: Floats, kind: str) -> tuple[float, int]:
    """In place, make a code such as -999 missing if no other value comes near it. Return it and its count.

    What was not detected becomes minus infinity: the log of zero, or a Ct beyond the last cycle.
    """
    values[np.isnan(values)] = np.nan  # R's NA is a NaN that makes NumPy warn
    if kind == "ct":
        values[values > ABOVE_ANY_LOG] = -np.inf
    lowest, highest = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if highest == np.inf:
        values[np.isposinf(values)] = np.nan
    if lowest in _LOW_CODES and not (values[values != lowest] < lowest / 5).any():
        code = lowest
    elif highest in _HIGH_CODES and kind in ("auto", "log") and _are_logs(values[values < highest]):
        code = highest
    else:
        return 0, 0
    coded = values == code
    values[coded] = np.nan
    return code, int(coded.sum())


def _are_logs(cells: Floats) -> bool:
    return bool((cells <= ABOVE_ANY_LOG).all() and (cells % 1 > 0).any())


def weakest(values: Floats, kind: str) -> float:
    """Return the value, as supplied, that stands for "not detected"."""
    finite = values[np.isfinite(values)]
    return 0 if kind in SEQUENCED else float(finite.max() if kind == "ct" else finite.min())


def fill_with_medians(values: Floats) -> None:
    missing = np.isnan(values)
    gapped = np.flatnonzero(missing.any(axis=0))
    for columns in np.array_split(gapped, len(gapped) // 2000 + 1):
        block, gaps = values[:, columns], missing[:, columns]
        ordered, present, each = np.sort(block, axis=0), (~gaps).sum(axis=0), np.arange(len(columns))
        medians = (ordered[(present - 1) // 2, each] + ordered[present // 2, each]) / 2
        values[:, columns] = np.where(gaps, medians, block)


def fill_with_draws(work: Work) -> None:
    """Give each gap another sample's value of that feature, at random. Medians would shrink the variance.

    A copy makes two samples alike. With equal chances, complete samples would be most like gapped ones,
    and AUCs would fall below 0.5. Weights of one over the root of a donor's completeness cancel that.
    """
    missing, by_id, by_name = np.isnan(work.values), work.by_id(), work.samples.argsort()
    weights = np.cumsum((1 - missing.mean(axis=1)[by_name]) ** -0.5)
    for row, own, random in zip(work.values, missing, work.randoms("fill"), strict=True):
        gaps = by_id[own[by_id]]
        while len(gaps):
            donors = by_name[np.searchsorted(weights, random.random(len(gaps)) * weights[-1])]
            row[gaps] = work.values[donors, gaps]
            gaps = gaps[missing[donors, gaps]]
