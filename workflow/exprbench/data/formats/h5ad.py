"""Read an AnnData file. The anndata package would hold pandas back, so this follows its on-disk format."""

from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from exprbench.data.formats.file import InputFile
from exprbench.data.formats.limits import check_size
from exprbench.data.formats.raw_matrix import RawMatrix, text_table
from exprbench.errors import InputError


def read_matrix(file: InputFile) -> RawMatrix:
    try:
        with file.open() as stream, h5py.File(stream) as stored:
            layers = ({"X": stored["X"]} if "X" in stored else {}) | dict(stored.get("layers", {}))
            layer = layers[file.choose("assay", list(layers)) if file.settings.assay else next(iter(layers))]
            shape = tuple(map(int, layer.attrs["shape"] if isinstance(layer, h5py.Group) else layer.shape))
            check_size(file.name, *shape)
            if isinstance(layer, h5py.Group):
                sparse = csr_array if layer.attrs["encoding-type"] == "csr_matrix" else csc_array
                layer = sparse(tuple(layer[part][()] for part in ("data", "indices", "indptr")), shape)
                layer.check_format()
                layer = layer.toarray()
            (columns, samples), (rows, features) = _table(stored["obs"]), _table(stored["var"])
            numbers = np.asarray(layer, dtype=np.float64).reshape(len(columns), len(rows)).T
            return RawMatrix(numbers, rows, columns, samples=samples, features=features)
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, StopIteration) as error:
        raise file.error(f"cannot be read as AnnData ({error}). Save it with anndata 0.8 or later.") from None


def _table(group: h5py.Group) -> tuple[list[str], pd.DataFrame]:
    names = [str(name) for name in _column(group[group.attrs["_index"]])]
    columns = {name: _column(group[name]) for name in group.attrs["column-order"]}
    return names, text_table(pd.DataFrame(columns, index=range(len(names))))


def _column(stored: Any) -> Any:
    if isinstance(stored, h5py.Dataset):
        return stored.asstr()[()] if h5py.check_string_dtype(stored.dtype) else stored[()]
    if "codes" in stored:
        return pd.Categorical.from_codes(stored["codes"][()], _column(stored["categories"]))
    return pd.Series(_column(stored["values"])).mask(stored["mask"][()])
