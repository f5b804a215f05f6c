"""Numbers that stand for something else: not measured, or not detected."""

import numpy as np

from exprbench.arrays import Floats
from exprbench.data.scale import ABOVE_ANY_LOG, SEQUENCED

_LOW_CODES = (-99, -999, -9999)
_HIGH_CODES = (99, 999, 9999)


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
    if kind in SEQUENCED:
        return 0.0
    extreme = np.fmax if kind == "ct" else np.fmin
    finite = np.isfinite(values)
    return float(extreme.reduce(values if finite.all() else values[finite], axis=None, initial=np.nan))
