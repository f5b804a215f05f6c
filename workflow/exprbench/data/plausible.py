"""Catch numbers that cannot be what they seem. Matrices are samples by features, NaN where missing."""

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.data.cells import listed
from exprbench.data.scale import ENOUGH_FEATURES, SEQUENCED, TOP_OF_LOGS, possible_kinds
from exprbench.errors import InputError

# A smaller panel may hold only weakly expressed genes, or be ruled by a single one.
_MORE_THAN_A_PANEL = 200


def check_samples_vary(values: Floats, samples: pd.Index) -> None:
    if values.shape[1] >= ENOUGH_FEATURES:
        flat = samples[np.fmin.reduce(values, axis=1) == np.fmax.reduce(values, axis=1)]
        if len(flat):
            raise InputError(
                f"{listed(flat)}: every feature has the same value, so nothing was measured. "
                f"Remove such samples: `drop: {{sample: [{flat[0]}]}}`."
            )


def check_kind(values: Floats, inspected: Floats, kind: str) -> None:
    """Stop where the config calls logs something else, and they would be logged twice."""
    if kind in (*SEQUENCED, "beta") and np.nanmin(values) < 0:
        fault = "some values are negative"
    elif kind in ("shares", "beta") and np.nanmax(values) > 1:
        fault = "some values are above 1"
    elif (
        kind in ("counts", "tpm", "fpkm", "intensity")
        and values.shape[1] >= _MORE_THAN_A_PANEL
        and np.nanmax(inspected) <= TOP_OF_LOGS
        and (inspected % 1 > 0).any()
        and possible_kinds(inspected) == ["log"]
    ):
        fault = f"no value is above {TOP_OF_LOGS}"
    else:
        return
    raise InputError(f"`values: {kind}` cannot be right, as {fault}. If they are logs, set `values: log`.")
