"""A normalised dataset on disk: what the data stage hands to every later one."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from exprbench.arrays import Floats
from exprbench.tables import read_json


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


def standardise(values: pd.DataFrame) -> pd.DataFrame:
    """Z-score each column with the n - 1 deviation. A constant column becomes zero."""
    centred = values.to_numpy() - values.to_numpy().mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / max(len(values) - 1, 1))
    centred /= np.where(spread > 1e-12, spread, np.inf)
    return pd.DataFrame(centred, index=values.index, columns=values.columns, copy=False)


class Dataset:
    """One dataset's folder. Each part is read when first used.

    Matrices are samples by features, without missing values, and share the index of `samples`.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    @classmethod
    def write(
        cls,
        folder: str | Path,
        *,
        name: str,
        classes: list[str],
        samples: pd.DataFrame,
        features: pd.DataFrame,
        probes: pd.DataFrame,
        genes: pd.DataFrame,
        record: dict[str, Any],
    ) -> "Dataset":
        """Store a dataset; the properties of this class describe the arguments."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        samples.to_parquet(folder / "samples.parquet")
        features.to_parquet(folder / "features.parquet")
        write_matrix(probes, folder / "probes.parquet")
        write_matrix(genes, folder / "genes.parquet")
        write_matrix(standardise(genes), folder / "zscores.parquet")
        about = {"name": name, "classes": classes, "record": record}
        (folder / "dataset.json").write_text(json.dumps(about, indent=1), encoding="utf-8")
        return cls(folder)

    @cached_property
    def _about(self) -> dict[str, Any]:
        return read_json(self.folder / "dataset.json")

    @property
    def name(self) -> str:
        return self._about["name"]

    @property
    def classes(self) -> list[str]:
        """Class names. Of two, the first is negative and the second positive. Empty without labels."""
        return self._about["classes"]

    @property
    def record(self) -> dict[str, Any]:
        """What was done to the data, and what was removed and why."""
        return self._about["record"]

    @cached_property
    def samples(self) -> pd.DataFrame:
        """Text columns `label`, `group`, `batch` and `accession` (GSM), missing where unknown."""
        return pd.read_parquet(self.folder / "samples.parquet")

    @cached_property
    def features(self) -> pd.DataFrame:
        """Text columns `symbol`, `entrez` and `genbank` by column of `probes`, missing where unknown."""
        return pd.read_parquet(self.folder / "features.parquet")

    @cached_property
    def probes(self) -> pd.DataFrame:
        """Normalised log values of the features as measured."""
        return read_matrix(self.folder / "probes.parquet")

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Normalised log values by current gene symbol, or by feature where the dataset has no symbols."""
        return read_matrix(self.folder / "genes.parquet")

    @cached_property
    def zscores(self) -> pd.DataFrame:
        """`genes` z-scored over the whole dataset: for sources and display, never for a target's folds."""
        return read_matrix(self.folder / "zscores.parquet")
