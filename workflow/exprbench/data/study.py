"""A dataset between its two steps: read and labelled, with its values still as supplied."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.data.record import Record
from exprbench.tables import read_json, write_json

SAMPLE_COLUMNS = ["label", "group", "batch", "accession"]
FEATURE_COLUMNS = ["symbol", "entrez", "genbank"]


@dataclass
class Study:
    """`values` is samples by features, NaN where missing. The rest is as in `Dataset`, but `features` has
    one more column, `gene`: the column of `Dataset.genes` to which the feature contributes, if any.
    """

    name: str
    classes: list[str]
    values: Floats
    samples: pd.DataFrame
    features: pd.DataFrame
    record: Record

    @classmethod
    def from_frame(cls, name: str, values: pd.DataFrame, labels: list[str] | None = None) -> "Study":
        """Wrap samples by genes. The classes are the labels in sorted order."""
        samples = pd.DataFrame(
            {"label": labels}, index=values.index.astype("str"), columns=SAMPLE_COLUMNS, dtype="str"
        )
        ids = values.columns.astype("str")
        features = pd.DataFrame(
            {"symbol": ids, "gene": ids}, index=ids, columns=[*FEATURE_COLUMNS, "gene"], dtype="str"
        )
        classes = sorted(samples["label"].dropna().unique())
        numbers = values.to_numpy(dtype=np.float64)
        return cls(
            name, classes, numbers, samples.rename_axis("sample"), features.rename_axis("feature"), Record()
        )

    def save(self, values: str | Path, about: str | Path) -> None:
        with Path(values).open("wb") as file:
            np.save(file, self.values)
        tables = {
            part: table.reset_index().astype(object).pipe(lambda t: t.where(t.notna(), None)).to_dict("list")
            for part, table in (("samples", self.samples), ("features", self.features))
        }
        stored = {"name": self.name, "classes": self.classes, "record": asdict(self.record), **tables}
        write_json(stored, about)

    @classmethod
    def open(cls, values: str | Path, about: str | Path) -> "Study":
        stored = read_json(about)
        return cls(
            stored["name"],
            stored["classes"],
            np.load(values, mmap_mode="r"),
            pd.DataFrame(stored["samples"], dtype="str").set_index("sample"),
            pd.DataFrame(stored["features"], dtype="str").set_index("feature"),
            Record(**stored["record"]),
        )
