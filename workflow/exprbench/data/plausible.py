"""Catch numbers that cannot be what they seem. Matrices are samples by features, NaN where missing."""

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.data.cells import listed
from exprbench.data.record import Record
from exprbench.data.scale import ENOUGH_FEATURES, TOP_OF_LOGS
from exprbench.errors import InputError

_MISSING_CODES = (-99, -999, -9999)
# A smaller panel may hold only weakly expressed genes, or be ruled by a single one.
_MORE_THAN_A_PANEL = 200


def blank_missing_code(values: Floats, record: Record) -> None:
    """Make a code such as -999 missing, in place, if no other value comes near it."""
    lowest = np.fmin.reduce(values, axis=None)
    if lowest in _MISSING_CODES:
        coded = values == lowest
        if not (values[~coded] < lowest / 5).any():
            values[coded] = np.nan
            record.step(f"Took {lowest:g}, in {coded.sum():,} cells, to mean a missing value.")


def check_samples_vary(values: Floats, samples: pd.Index) -> None:
    if values.shape[1] >= ENOUGH_FEATURES:
        flat = samples[np.fmin.reduce(values, axis=1) == np.fmax.reduce(values, axis=1)]
        if len(flat):
            raise InputError(
                f"{listed(flat)}: every feature has the same value, so nothing was measured. "
                f"Remove such samples: `drop: {{sample: [{flat[0]}]}}`."
            )


def check_kind(values: Floats, kind: str) -> None:
    """Stop where the config calls logs something else, and they would be logged twice."""
    if kind in ("counts", "tpm", "fpkm") and np.nanmin(values) < 0:
        fault = "some values are negative"
    elif (
        kind not in ("log", "ratio")
        and values.shape[1] >= _MORE_THAN_A_PANEL
        and np.nanmax(values) <= TOP_OF_LOGS
        and (values % 1 > 0).any()
    ):
        fault = f"no value is above {TOP_OF_LOGS}"
    else:
        return
    raise InputError(f"`values: {kind}` cannot be right, as {fault}. If they are logs, set `values: log`.")


def check_totals(values: Floats, logged: Bools) -> None:
    """Fractional counts of shallow libraries look like FPKM, but for their unequal totals."""
    totals = np.array([np.nansum(row) for row in values])[~logged]
    low, high = np.quantile(totals, [0.1, 0.9])
    if values.shape[1] >= 10 * _MORE_THAN_A_PANEL and high > 3 * low:
        raise InputError(
            f"the values could be FPKM or fractional counts: the samples' totals run from "
            f"{totals.min():,.0f} to {totals.max():,.0f}. Set `values: counts` or `values: fpkm`."
        )
