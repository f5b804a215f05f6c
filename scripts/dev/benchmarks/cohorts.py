"""Made-up cohorts of log values, from easy to awkward."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from exprbench.arrays import Floats, Ints

KINDS = {
    "clear": "equal classes, and 50 genes shifted by one standard deviation",
    "hard": "1:10 classes, 50 genes shifted by 0.3, and values rounded to one decimal, so with many ties",
    "noise": "equal classes and no signal",
    "xor": "the class is the exclusive or of two factors, each behind 25 genes",
    "copies": "a quarter of the genes are copies of five informative ones",
}
_INFORMATIVE = 50


def cohort(kind: str, n_samples: int, n_genes: int, seed: int = 0) -> tuple[Floats, Ints]:
    """Return samples by genes, and labels."""
    rng = np.random.default_rng(seed)
    y = (np.arange(n_samples) % (11 if kind == "hard" else 2) == 0).astype(np.int64)
    X = rng.normal(8, 1, size=(n_samples, n_genes))
    if kind == "xor":
        factor = rng.random(n_samples) < 0.4
        X[:, 0:_INFORMATIVE:2] += 3 * factor[:, None]
        X[:, 1:_INFORMATIVE:2] += 3 * (factor ^ y)[:, None]
    else:
        X[:, :_INFORMATIVE] += {"hard": 0.3, "noise": 0}.get(kind, 1) * y[:, None]
    if kind == "copies":
        X[:, : n_genes // 4] = X[:, np.arange(n_genes // 4) % 5]
    return X.round(1 if kind == "hard" else 3, out=X), y


def write_cohort(path: Path, X: Floats, y: Ints, genes: list[str]) -> dict[str, Any]:
    """Write the values and the sample table beside each other, and return their block of a config."""
    samples = [f"{path.stem}_{number}" for number in range(len(y))]
    options = csv.WriteOptions(delimiter="\t", quoting_style="none")
    labels = path.with_suffix(".samples.tsv")
    csv.write_csv(pa.table([genes, *X], ["gene", *samples]), path, options)
    csv.write_csv(pa.table({"sample": samples, "class": np.where(y, "case", "control")}), labels, options)
    return {
        "expression": str(path),
        "samples": str(labels),
        "label": {"field": "class", "positive": "case", "negative": "control"},
    }
