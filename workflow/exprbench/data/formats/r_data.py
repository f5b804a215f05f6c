"""Read a matrix, data frame, vector or ExpressionSet from an R data file."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from exprbench.data.formats.grid import Grid, frame_grid
from exprbench.data.formats.source import Source
from exprbench.errors import InputError

R_SUFFIXES = (".rda", ".rdata", ".rds")


@dataclass
class ExpressionSet:
    values: Any
    samples: pd.DataFrame
    features: pd.DataFrame


def r_object(source: Source) -> Any:
    """Return the object that the `object` option names, or the only one."""
    with source.open() as stream:
        content = stream.read()
    try:
        found = _objects(content, source.suffix)
    except Exception as error:  # rdata has no error type of its own
        raise source.error(
            f"cannot be read as R data ({error!r:.80}). Save a plain matrix or data frame from R."
        ) from None
    return found[source.choose("object", list(found))]


@lru_cache(maxsize=1)  # one file often holds the values, the labels and the annotation
def _objects(content: bytes, suffix: str) -> dict[str, Any]:
    import rdata

    with warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(content, extension=".rds" if suffix == ".rds" else ".rda")
        top = rdata.conversion.convert(parsed, default_encoding="utf_8")
    return _flatten(top, "")


def _flatten(thing: Any, name: str) -> dict[str, Any]:
    if isinstance(thing, Mapping):
        parts = [_flatten(part, f"{name}${key}" if name else str(key)) for key, part in thing.items()]
        return {key: part for found in parts for key, part in found.items()}
    if hasattr(thing, "assayData"):
        thing = ExpressionSet(thing.assayData["exprs"], thing.phenoData.data, thing.featureData.data)
    return {} if name == ".Random.seed" else {name: thing}


def _names(array: Any, axis: int) -> list[str] | None:
    if not hasattr(array, "dims") or array.dims[axis] not in array.coords:
        return None
    return [str(name or "").strip() for name in array.coords[array.dims[axis]].to_numpy()]


def _unusable(source: Source, wanted: str) -> InputError:
    return source.error(f"the R object is not {wanted}. Name another with {source.setting('object', 'a$b')}.")


def r_grid(source: Source, thing: Any) -> Grid:
    if isinstance(thing, pd.DataFrame):
        return frame_grid(source, r_frame(source, thing))
    if getattr(thing, "ndim", 0) != 2 or thing.dtype.kind not in "iuf":
        raise _unusable(source, "a numeric matrix, a data frame or an ExpressionSet")
    source.check_size(*thing.shape)
    values = thing.data if hasattr(thing, "dims") else thing
    return Grid(np.ma.filled(values.astype(np.float64), np.nan), _names(thing, 0), _names(thing, 1))


def r_frame(source: Source, thing: Any) -> pd.DataFrame:
    """Return a table, with a RangeIndex if R only numbered its rows. A vector is a column named `class`."""
    if isinstance(thing, ExpressionSet):
        thing = thing.features if source.role == "annotation" else thing.samples
    if isinstance(thing, pd.DataFrame):
        return thing.reset_index(drop=True) if isinstance(thing.index, pd.RangeIndex) else thing
    if getattr(thing, "ndim", 0) not in (1, 2):
        raise _unusable(source, "a data frame or a vector")
    columns = ["class"] if thing.ndim == 1 else _names(thing, 1)
    values = thing.data if hasattr(thing, "dims") else thing
    return pd.DataFrame(values, index=_names(thing, 0), columns=columns)
