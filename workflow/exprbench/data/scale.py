"""Recognise what kind of numbers a matrix holds. Matrices are samples by features, NaN where missing."""

import numpy as np

from exprbench.arrays import Bools, Floats

# No log2 value of an array or a sequencer is near this, nor is a qPCR cycle count above it.
_ABOVE_ANY_LOG = 45
_TOP_OF_LOGS = 25
_ENOUGH_FEATURES = 50
_SAMPLES_INSPECTED = 50


def _tops(values: Floats) -> Floats:
    """Return a value near the top of each sample, passing over the odd mistyped cell."""
    tops = np.zeros(len(values))
    for at, row in enumerate(values):
        present = row[~np.isnan(row)]
        if len(present):
            rank = (
                len(present) - 1 - (max(len(present) // 1000, 2) if len(present) >= _ENOUGH_FEATURES else 0)
            )
            tops[at] = np.partition(present, rank)[rank]
    return tops


def detect_values(values: Floats) -> tuple[str, Bools]:
    """Return the kind of values, and which samples are logged already although the others are not."""
    tops = _tops(values)
    logged = np.zeros(len(values), dtype=bool)
    low = tops <= _TOP_OF_LOGS
    if values.shape[1] >= _ENOUGH_FEATURES and low.any() and not low.all() and tops[~low].min() > 200:
        # A shallow library is low too, but holds whole numbers or zeros.
        logged[low] = [np.nanmean(row != np.round(row)) > 0.5 for row in values[low]]
    rows = np.flatnonzero(~logged)
    some = values[rows[:: len(rows) // _SAMPLES_INSPECTED + 1]]
    cells = some[~np.isnan(some)]
    whole = cells == np.round(cells)
    lowest, quartile, median, top = np.quantile(cells, [0, 0.25, 0.5, 0.999])
    if np.median(tops[rows]) <= _ABOVE_ANY_LOG:
        if lowest == 0 and whole.all():
            return "counts", logged
        return ("ratio" if lowest > 0 and median < 2 and top > 6 * median else "log"), logged
    if lowest < 0:
        return "intensity", logged
    if np.allclose(np.nansum(some, axis=1), 1e6, rtol=0.02):
        return "tpm", logged
    # Estimated counts are still whole for the genes whose reads map nowhere else.
    if lowest == 0 and whole[cells > 0].mean() > 0.25 and not logged.any():
        return "counts", logged
    if lowest > 0 and 0.5 < median < 2 and quartile > 0.4 * median:
        return "ratio", logged
    return ("fpkm" if quartile < 1 or np.mean(cells == 0) > 0.05 else "intensity"), logged
