"""A dataset between its two steps: read and labelled, with its values still as supplied."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.data.controls import are_controls
from exprbench.data.record import Record

SAMPLE_COLUMNS = ["label", "group", "accession"]
FEATURE_COLUMNS = ["symbol", "entrez", "genbank"]


@dataclass
class Study:
    """`values` is samples by features, NaN where missing. The rest is as in `Dataset`, but `features` has
    two more columns: `gene`, the column of `Dataset.genes` to which the feature contributes, if any, and
    `control`, which marks spike-ins, blank spots and a counter's tallies.
    """

    name: str
    classes: list[str]
    values: Floats
    samples: pd.DataFrame
    features: pd.DataFrame
    record: Record
    fields: pd.DataFrame

    @classmethod
    def from_frame(cls, name: str, values: pd.DataFrame, labels: list[str] | None = None) -> "Study":
        """Wrap samples by genes. The classes are the labels in sorted order."""
        samples = pd.DataFrame(
            {"label": labels}, index=values.index.astype("str"), columns=SAMPLE_COLUMNS, dtype="str"
        )
        ids = values.columns.astype("str")
        features = pd.DataFrame(
            {"symbol": ids, "gene": ids}, index=ids, columns=[*FEATURE_COLUMNS, "gene"], dtype="str"
        ).assign(control=are_controls(ids.tolist()))
        classes = sorted(samples["label"].dropna().unique())
        numbers = values.to_numpy(dtype=np.float64)
        samples = samples.rename_axis("sample")
        return cls(name, classes, numbers, samples, features.rename_axis("feature"), Record(), samples[[]])
