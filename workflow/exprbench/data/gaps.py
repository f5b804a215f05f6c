"""Missing values: what they mean, which features go for them, and how the rest are filled."""

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.config.normalisation import NormaliseSettings
from exprbench.data.cells import listed
from exprbench.data.nuisance import follows_class, missing_by_class
from exprbench.data.work import Work
from exprbench.errors import InputError


def check_measured(work: Work) -> None:
    if (empty := ~np.isfinite(work.values).any(axis=1)).any():
        raise InputError(f"no value is left in {listed(work.samples[empty])}. Remove them with `drop`.")


def judge_gaps(work: Work, undetected: float, labels: pd.Series, steps: NormaliseSettings) -> bool:
    """Fill what was not detected, drop features with many gaps, and say if the rest follow the class."""
    if np.isfinite(work.values).all():
        return False
    low = np.isneginf(work.values)
    if steps.missing == "low":
        low |= np.isnan(work.values)
    if low.any():
        work.values[low] = undetected
        work.record.step(f"Set {low.sum():,} values that were not detected to {undetected:g}.")
    missing = np.isnan(work.values)
    if steps.missing == "auto" and (marked := missing_by_class(missing, labels)).any():
        raise InputError(
            f"whether {listed(work.features.index[marked])} have a value follows the class. "
            "Say what a missing value means, by adding the right line to the dataset:\n"
            "  normalise: {missing: low}  # too little to detect, which may be a signal\n"
            "  normalise: {missing: failed}  # not measured, which is none"
        )
    share, limit = missing.mean(axis=0), steps.max_missing
    work.keep((share <= limit) & (share < 1), f"missing in more than {min(limit, 0.99):.0%} of samples")
    check_measured(work)
    if steps.missing == "auto":
        return follows_class(np.isnan(work.values).mean(axis=1), labels)
    return steps.missing == "failed"


def fill(work: Work, at_random: bool) -> None:
    if not (missing := int(np.count_nonzero(np.isnan(work.values)))):
        return
    if at_random:
        _fill_with_draws(work)
        how = "random draws from their feature, so that gaps cannot tell the classes apart"
    else:
        _fill_with_medians(work.values)
        how = "their feature's median"
    work.record.facts["imputed_cells"] = missing
    work.record.step(f"Filled {missing:,} missing values with {how}.")


def fill_counts(work: Work, at_random: bool) -> None:
    """Fill gaps at a common depth, or a filled count would have another library's."""
    if (missing := np.isnan(work.values)).any():
        given = work.values
        depths = np.maximum(np.nansum(given, axis=1), 1) / np.maximum(~missing @ work.means(), 1)
        work.values = given / depths[:, None]
        fill(work, at_random)
        work.values = np.where(missing, work.values * depths[:, None], given)


def _fill_with_medians(values: Floats) -> None:
    missing = np.isnan(values)
    gapped = np.flatnonzero(missing.any(axis=0))
    for columns in np.array_split(gapped, len(gapped) // 2000 + 1):
        block, gaps = values[:, columns], missing[:, columns]
        ordered, present, each = np.sort(block, axis=0), (~gaps).sum(axis=0), np.arange(len(columns))
        medians = (ordered[(present - 1) // 2, each] + ordered[present // 2, each]) / 2
        values[:, columns] = np.where(gaps, medians, block)


def _fill_with_draws(work: Work) -> None:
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
