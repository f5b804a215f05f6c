"""What kind of numbers a matrix holds. Matrices are samples by features, NaN where missing."""

from typing import Literal

import numpy as np

from exprbench.arrays import Bools, Floats
from exprbench.data.study import Study
from exprbench.data.symbols import ARRAY_PROBES

# What the platform or the feature ids say of the instrument.
Origin = Literal["array", "two-colour", "sequencing", "unknown"]

KINDS = {
    "counts": "reads or molecules, counted",
    "tpm": "transcripts per million",
    "shares": "fractions of each sample's total",
    "fpkm": "FPKM, RPKM, or part of a TPM table",
    "intensity": "an array's signal, or other amounts that are not logged",
    "ratio": "ratios to a reference, not logged",
    "log": "logs, or anything else to take as it is",
    "ct": "qPCR cycles, where high means little",
    "beta": "methylation, from 0 to 1",
}
SEQUENCED = ("counts", "tpm", "shares", "fpkm")
UNLOGGED = ("log", "ct", "beta")
ENOUGH_FEATURES = 50
LARGEST_PANEL = 1000
TOP_OF_LOGS = 25
# No log2 value of an array or a sequencer is near this, nor is a qPCR cycle count above it.
ABOVE_ANY_LOG = 50
_FEWEST_CYCLES, _USUAL_CYCLES = 15, 40
# A sample's FPKM sum to a billion over the mean transcript length, which is well over 300 bases.
_ABOVE_ANY_FPKM_TOTAL = 3e6
# Whole arrays gain up to 1.5 from a log if they are logged already, and from 2.7 if not.
_LINEAR_GAIN = 2
_BELOW_THE_MEDIAN = 1000
_SAMPLES_INSPECTED = 50


def origin_of(study: Study) -> Origin:
    facts = study.record.facts
    if "origin" in facts:
        return facts["origin"]
    if facts.get("feature_ids") == "ensembl":
        return "sequencing"
    return "array" if np.mean(study.features.index.str.match(ARRAY_PROBES)) > 0.5 else "unknown"


def top(sample: Floats) -> float:
    """Return a value near the top of a sample, passing over the odd mistyped cell."""
    finite = np.isfinite(sample)
    present = sample if finite.all() else sample[finite]
    rank = len(present) - 1 - (max(len(present) // 1000, 2) if len(present) >= ENOUGH_FEATURES else 0)
    return np.partition(present, rank)[rank]


def inspect_samples(values: Floats, may_be_mixed: bool = True) -> tuple[Floats, Bools]:
    """Return a spread of the samples, and mark those that are logged already although the others are not."""
    tops = np.array([top(row) for row in values])
    logged = _logged_among_linear(values, tops) & may_be_mixed
    rows = np.lexsort((np.fmax.reduce(values, axis=1), tops))  # whatever their order in the file
    rows = rows[~logged[rows]]
    some = values[rows[:: len(rows) // _SAMPLES_INSPECTED + 1]]
    return np.where(np.isfinite(some), some, np.nan), logged


def _logged_among_linear(values: Floats, tops: Floats) -> Bools:
    logged, low = np.zeros(len(values), dtype=bool), tops <= TOP_OF_LOGS
    if values.shape[1] < ENOUGH_FEATURES:
        return logged
    if not low.all():
        if tops[~low].min() > 4 * ABOVE_ANY_LOG:
            # A shallow library is low too, but holds whole numbers or zeros.
            logged[low] = [np.mean(row[~np.isnan(row)] % 1 != 0) > 0.5 for row in values[low]]
        return logged
    # Log ratios lie on both sides of zero, and ratios around one.
    signed = np.fmin.reduce(values, axis=1) < 0
    mixed = signed.any() and not signed.all() and (np.abs(np.nanmedian(values, axis=1) - ~signed) < 0.3).all()
    return signed & mixed


def possible_kinds(samples: Floats, origin: Origin = "unknown") -> list[str]:
    """Return the kinds that the values could plausibly be, the likeliest first."""
    cells = samples[~np.isnan(samples)]
    lowest, median = cells.min(), np.median(cells)
    highest = np.median([top(row) for row in samples])
    few, panel = samples.shape[1] < ENOUGH_FEATURES, samples.shape[1] <= LARGEST_PANEL
    if lowest >= 0 and cells.max() <= 1:
        if _sum_to(samples, 1):
            return ["shares"]
        if np.median(np.nansum(samples, axis=1)) < 1:
            return ["shares", "beta", "intensity"]
        return ["beta", "intensity"] if _gain_from_logs(samples) > _LINEAR_GAIN else ["beta"]
    if _are_ratios(cells, origin):
        return ["log", "ratio"] if few and origin != "two-colour" else ["ratio"]
    if lowest < 0:
        # Centred values have no log, however far they reach.
        centred = abs(median) < 1 and np.mean(cells < 0) > 0.4
        return ["log" if highest <= ABOVE_ANY_LOG or centred else "intensity"]
    if highest > ABOVE_ANY_LOG or (lowest == 0 and (cells % 1 == 0).all()):
        return _linear_kinds(samples, cells, origin)
    gain = _gain_from_logs(np.minimum(samples, ABOVE_ANY_LOG))
    linear = gain > (np.sqrt(_LINEAR_GAIN) if few else _LINEAR_GAIN) or (panel and highest > TOP_OF_LOGS)
    cycles = panel and median > _FEWEST_CYCLES
    return ["log", *(["ct"] if cycles else []), *(_linear_kinds(samples, cells, origin) if linear else [])]


def _sum_to(samples: Floats, total: float) -> bool:
    """A filter may have taken up to a tenth of each sample's total."""
    shares = np.nansum(samples, axis=1) / total
    return bool(((shares > 0.9) & (shares < 1.02)).all())


def _are_ratios(cells: Floats, origin: Origin) -> bool:
    """Ratios lie around one, and their logs are about symmetric. A few are negative if background was."""
    low, median, high = np.quantile(cells, [0.05, 0.5, 0.95])
    if origin == "sequencing" or np.mean(cells <= 0) > 0.02 or not 0.3 < median < 3:
        return False
    return origin == "two-colour" or bool(0.5 < median < 1.5 and 0.5 < low * high / median**2 < 2)


def _gain_from_logs(samples: Floats) -> float:
    """Return by what factor a log shrinks the features' variance, in like units."""
    varied = samples[:, np.fmax.reduce(samples) > np.fmin.reduce(samples)]
    if not varied.size:
        return 1
    varied += np.nanmin(varied) == 0
    logs = np.log(varied)
    return np.nanvar(varied, axis=0).sum() / np.nanvar(logs, axis=0).sum() / np.exp(2 * np.nanmean(logs))


def _linear_kinds(samples: Floats, cells: Floats, origin: Origin) -> list[str]:
    lowest, totals = cells.min(), np.nansum(samples, axis=1)
    floored = lowest > 0 and np.mean(cells == lowest) > 0.05 and len(cells) > 2 * ENOUGH_FEATURES
    if origin in ("array", "two-colour") or (floored and origin != "sequencing"):
        return ["intensity"]
    sequenced = origin == "sequencing" or np.mean(cells == 0) > 0.002
    uneven = np.quantile(totals, 0.9) / max(np.quantile(totals, 0.1), 1)
    # Estimated counts are still whole for the genes whose reads map nowhere else. Rounding to a few
    # significant digits makes large values whole, so only the smaller half tells.
    positive = cells[cells > 0]
    if np.mean(positive[positive <= np.median(positive)] % 1 == 0) > 0.25:
        # An array that was not scaled to the others still has its background.
        return ["counts"] if sequenced or (uneven > 2 and lowest < 10) else ["counts", "intensity"]
    if _sum_to(samples, 1e6):
        return ["tpm"]
    if not sequenced:
        return ["fpkm", "intensity"] if _many_below_one(positive) else ["intensity"]
    if np.median(totals) > _ABOVE_ANY_FPKM_TOTAL:
        return ["counts"]
    # Fractional counts of shallow libraries look like FPKM, but for their unequal totals.
    return ["counts", "fpkm"] if samples.shape[1] > LARGEST_PANEL and uneven > 3 else ["fpkm"]


def _many_below_one(positive: Floats) -> bool:
    return bool(np.mean(positive < 1) > 0.1)


def is_logged_tpm(samples: Floats) -> bool:
    """Whether log values are log2(TPM + 1)."""
    return _sum_to(np.exp2(np.minimum(samples, TOP_OF_LOGS)) - 1, 1e6)


def default_floor(values: Floats, samples: Floats, kind: str) -> float:
    """Return what low values are raised to before a log, or 0 for no need. `samples` are some of `values`."""
    if kind == "ratio":
        return float(np.min(values, where=values > 0, initial=1))
    if kind != "intensity":
        return 0
    # A scanner's units put its noise just above 1. Rescaled values have no such landmark.
    positive = samples[samples > 0]
    if len(positive) and (_many_below_one(positive) or positive.min() > _BELOW_THE_MEDIAN):
        return max(
            float(np.min(values, where=values > 0, initial=np.inf)), np.median(positive) / _BELOW_THE_MEDIAN
        )
    return 1


def take_logs(sample: Floats, kind: str, floor: float, ceiling: float, log: bool = True) -> None:
    """Put one sample of anything but counts on the log2 scale, in place. A limit of 0 means none."""
    if floor or ceiling:
        np.clip(sample, floor or None, ceiling or None, out=sample)
    if kind == "shares":
        sample *= 1e6
    if log and kind == "ct":
        np.subtract(_USUAL_CYCLES, sample, out=sample)
    elif log and kind not in UNLOGGED:
        np.log2(sample + 1 if kind in SEQUENCED else sample, out=sample)
