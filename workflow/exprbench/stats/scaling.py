"""Standardising the columns of a matrix of samples by features."""

from typing import overload

import numpy as np
import pandas as pd

from exprbench.arrays import Floats

_ROUNDING_ERROR = 1e-12


def spread(values: Floats | pd.DataFrame, ddof: int = 1) -> Floats:
    """Return each column's standard deviation, which is exactly 0 for a constant column."""
    centred = np.asarray(values) - np.asarray(values)[0]  # exact for a constant, as a rounded mean is not
    centred = centred - centred.mean(axis=0)
    squares = np.einsum("ij,ij->j", centred, centred, dtype=np.float64)
    deviation = np.sqrt(squares / max(len(centred) - ddof, 1))
    return np.where(deviation > _ROUNDING_ERROR, deviation, 0.0)


def reciprocal(spreads: Floats) -> Floats:
    """Return the factors that bring these spreads to 1, and 0 for a constant column."""
    return np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 0)


@overload
def standardise(values: pd.DataFrame, ddof: int = 1) -> pd.DataFrame: ...
@overload
def standardise(values: Floats, ddof: int = 1) -> Floats: ...
def standardise(values: Floats | pd.DataFrame, ddof: int = 1) -> Floats | pd.DataFrame:
    """Z-score each column. A constant column becomes zero."""
    if isinstance(values, pd.DataFrame):
        z_scores = standardise(values.to_numpy(), ddof)
        return pd.DataFrame(z_scores, index=values.index, columns=values.columns, copy=False)
    centred, spreads = values - values.mean(axis=0), spread(values, ddof)
    return np.divide(centred, spreads, out=np.zeros_like(centred), where=spreads > 0)
