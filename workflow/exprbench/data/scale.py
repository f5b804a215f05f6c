"""Recognise what kind of numbers a matrix holds. Matrices are samples by features, NaN where missing."""

from typing import Literal

import numpy as np

from exprbench.arrays import Bools, Floats

# What the platform or the feature ids say of the instrument.
Origin = Literal["array", "two-colour", "sequencing", "unknown"]

# No log2 value of an array or a sequencer is near this, nor is a qPCR cycle count above it.
_ABOVE_ANY_LOG = 45
TOP_OF_LOGS = 25
# A sample's FPKM sum to a billion over the mean transcript length, which is well over 300 bases.
_ABOVE_ANY_FPKM_TOTAL = 3e6
ENOUGH_FEATURES = 50
_SAMPLES_INSPECTED = 50


def detect_values(values: Floats, origin: Origin = "unknown") -> tuple[str, Bools]:
    """Return the kind of values, and which samples are logged already although the others are not."""
    tops = np.array([_top(row[~np.isnan(row)]) for row in values])
    logged = _logged_among_linear(values, tops)
    some = _some_samples(values, np.flatnonzero(~logged))
    cells = some[~np.isnan(some)]
    if _are_ratios(cells, some.shape[1], origin):
        return "ratio", logged
    if _are_logs(cells, float(np.median(tops[~logged]))):
        return "log", logged
    if origin in ("array", "two-colour") or cells.min() < 0:
        return "intensity", logged
    return _linear_kind(some, cells, origin, may_be_counts=not logged.any()), logged


def is_logged_tpm(values: Floats) -> bool:
    """Whether log values are log2(TPM + 1)."""
    return _sum_to_a_million(np.exp2(np.minimum(_some_samples(values, np.arange(len(values))), 30)) - 1)


def _some_samples(values: Floats, rows: np.ndarray) -> Floats:
    return values[rows[:: len(rows) // _SAMPLES_INSPECTED + 1]]


def _top(present: Floats) -> float:
    """Return a value near the top of a sample, passing over the odd mistyped cell."""
    rank = len(present) - 1 - (max(len(present) // 1000, 2) if len(present) >= ENOUGH_FEATURES else 0)
    return np.partition(present, rank)[rank]


def _logged_among_linear(values: Floats, tops: Floats) -> Bools:
    logged, low = np.zeros(len(values), dtype=bool), tops <= TOP_OF_LOGS
    if values.shape[1] < ENOUGH_FEATURES:
        return logged
    if low.any() and not low.all() and tops[~low].min() > 200:
        # A shallow library is low too, but holds whole numbers or zeros.
        logged[low] = [np.mean(row[~np.isnan(row)] % 1 != 0) > 0.5 for row in values[low]]
        return logged
    # Log ratios lie on both sides of zero, and ratios around one.
    negative = (values < 0).sum(axis=1) / (~np.isnan(values)).sum(axis=1)
    signed = negative > 0.2
    if signed.any() and not signed.all() and negative[~signed].max() < 0.02:
        medians = np.nanmedian(values, axis=1)
        if (np.abs(medians - ~signed) < 0.3).all():
            return signed
    return logged


def _are_ratios(cells: Floats, n_features: int, origin: Origin) -> bool:
    """Ratios lie around one, and their logs are about symmetric. A few are negative if background was."""
    if origin == "sequencing" or np.mean(cells <= 0) > 0.02:
        return False
    low, quartile, median, high, top = np.quantile(cells, [0.05, 0.25, 0.5, 0.95, 0.999])
    if origin == "two-colour":
        return 0.3 < median < 3
    if not 0.5 < median < 2 or quartile < 0.4 * median or top <= 1:
        return False
    symmetric = 0.5 < low * high / median**2 < 2
    return symmetric and (top > 6 * median or (0.8 < median < 1.25 and n_features >= ENOUGH_FEATURES))


def _are_logs(cells: Floats, usual_top: float) -> bool:
    lowest, median = cells.min(), np.median(cells)
    if lowest < 0:
        # Centred values have no log, however far they reach.
        return usual_top <= _ABOVE_ANY_LOG or bool(abs(median) < 1 and np.mean(cells < 0) > 0.4)
    if lowest == 0 and (cells % 1 == 0).all():
        return False
    if lowest < 1 and median < 10:  # not cycle counts, so perhaps a panel of weakly expressed genes
        return usual_top <= TOP_OF_LOGS and bool(np.mean(cells > _ABOVE_ANY_LOG) < 0.02)
    return usual_top <= _ABOVE_ANY_LOG


def _sum_to_a_million(samples: Floats, lost: float = 0.1) -> bool:
    """A filter may have `lost` a share of each total."""
    totals = np.nansum(samples, axis=1) / 1e6
    return bool(((totals > 1 - lost) & (totals < 1.02)).all())


def _linear_kind(samples: Floats, cells: Floats, origin: Origin, may_be_counts: bool) -> str:
    lowest, zeros = cells.min(), np.mean(cells == 0)
    if lowest > 0 and np.mean(cells == lowest) > 0.05 and len(cells) > 100 and origin != "sequencing":
        return "intensity"  # raised to a floor
    if _sum_to_a_million(samples, lost=0.02):
        return "tpm"
    # Estimated counts are still whole for the genes whose reads map nowhere else. Rounding to a few
    # significant digits makes large values whole, so only the smaller half tells.
    positive = cells[cells > 0]
    whole = np.mean(positive[positive <= np.median(positive)] % 1 == 0) if len(positive) else 1
    sequenced = origin == "sequencing" or zeros > 0.01
    deep = np.median(np.nansum(samples, axis=1)) > _ABOVE_ANY_FPKM_TOTAL
    if may_be_counts and whole > 0.25 and (zeros or sequenced or samples.shape[1] >= ENOUGH_FEATURES):
        return "counts"
    if deep:
        return "counts" if may_be_counts and sequenced else "intensity"
    if np.mean(cells < 1) <= 0.02 and not sequenced:
        return "tpm" if len(samples) > 2 and _sum_to_a_million(samples) else "intensity"
    return "tpm" if _sum_to_a_million(samples) else "fpkm"
