"""A normalised dataset: what the data stage hands to every later one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from exprbench.arrays import Floats
from exprbench.data.freezing import Normalisation, Reference
from exprbench.stats.scaling import standardise
from exprbench.tables import read_json, read_table, write_json, write_table

_FACTS = ("name", "classes", "record")
_TABLES = ("samples", "fields", "features")
_MATRICES = ("probes", "genes")


def in_row_order(values: Floats) -> Floats:
    """Return a copy with each row contiguous. In strips, turning a large matrix stays in the cache."""
    if values.flags.c_contiguous:
        return np.array(values)
    copy = np.empty(values.shape)
    for start in range(0, values.shape[1], 256):
        copy[:, start : start + 256] = values[:, start : start + 256]
    return copy


def write_matrix(values: pd.DataFrame, path: Path) -> None:
    """Store samples by features with a row per feature, since Parquet is slow with many columns."""
    turned = values.T.rename_axis(index="feature", columns=None)
    # The columns are handed over as they are, without pandas' search for missing values.
    schema = pa.Schema.from_pandas(turned, preserve_index=True)
    schema = pa.schema([field.with_nullable(False) for field in schema], schema.metadata)
    table = pa.Table.from_arrays([*values.to_numpy(), pa.array(turned.index)], schema=schema)
    pq.write_table(table, path, compression=None, use_dictionary=False, write_statistics=False)


def read_matrix(path: Path) -> pd.DataFrame:
    """Return samples by features."""
    stored = pd.read_parquet(path)
    samples, features = stored.columns.rename("sample"), stored.index
    values = np.ascontiguousarray(stored.to_numpy(dtype=np.float64).T)
    del stored
    pa.default_memory_pool().release_unused()  # or Arrow keeps twice the matrix for the rest of the job
    return pd.DataFrame(values, index=samples, columns=features, copy=False)


@dataclass(eq=False)
class Dataset:
    """Matrices are samples by features, without missing values, and share the index of `samples`."""

    name: str
    classes: list[str]  # of two, the first is negative and the second positive; empty without labels
    record: dict[str, Any]  # what was done to the data, and what was removed and why
    # Text columns `label`, `group` and `accession` (GSM), missing where unknown.
    # An outcome adds `time` and `event`.
    samples: pd.DataFrame
    fields: pd.DataFrame  # all that the files say about the samples, as text, missing where unknown
    features: pd.DataFrame  # text columns `symbol`, `entrez` and `genbank` by column of `probes`
    probes: pd.DataFrame  # normalised log values of the features as measured
    genes: pd.DataFrame  # the same by current gene symbol, or by feature where there are no symbols
    removed: pd.DataFrame  # the `kind`, `name` and `reason` of all that was removed
    reference: Reference  # what normalising learnt from these samples

    @property
    def normalisation(self) -> Normalisation:
        """What was done, for a model to repeat on new samples."""
        return Normalisation(self.reference, lambda level: getattr(self, level))

    @cached_property
    def zscores(self) -> pd.DataFrame:
        """`genes` z-scored over the whole dataset: for sources and display, never for a target's folds."""
        return standardise(self.genes)

    def save(self, folder: str | Path) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for part in _TABLES:
            getattr(self, part).to_parquet(folder / f"{part}.parquet")
        for part in _MATRICES:
            write_matrix(getattr(self, part), folder / f"{part}.parquet")
        self.reference.save(folder / "reference.npz")
        write_table(self.removed, folder / "removed.tsv")
        write_json({part: getattr(self, part) for part in _FACTS}, folder / "dataset.json")


class StoredDataset(Dataset):
    """A saved dataset. Each part is read when first used, so a job holds only the matrices that it needs."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def __getattr__(self, part: str) -> Any:
        if part in _FACTS:
            vars(self).update(read_json(self.folder / "dataset.json"))
        elif part in _TABLES:
            setattr(self, part, pd.read_parquet(self.folder / f"{part}.parquet"))
        elif part in _MATRICES:
            setattr(self, part, read_matrix(self.folder / f"{part}.parquet"))
        elif part == "reference":
            self.reference = Reference.open(self.folder / "reference.npz")
        elif part == "removed":
            self.removed = read_table(self.folder / "removed.tsv", ("kind", "name", "reason"))
        else:
            raise AttributeError(part)
        return vars(self)[part]
