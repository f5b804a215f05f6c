"""What one cross-validation job leaves behind."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from exprbench.tables import read_json, write_json

OK = "ok"
PREDICTION_COLUMNS = [
    "repeat",
    "fold",
    "sample",
    "label",
    "positive",
    "score",
    "predicted",
    "abstained",
    "part",
    "n_train",
]


@dataclass
class Result:
    """One method on one dataset. Without the status "ok" there are no figures."""

    dataset: str
    method: str
    status: str = OK
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)  # see `cross_validate`
    cpu_seconds: float = float("nan")
    n_features: float = float("nan")  # mean over fits
    n_rules: float = float("nan")
    frequency: dict[str, float] = field(default_factory=dict)  # share of fits that use each feature
    models: list[dict[str, Any]] = field(default_factory=list)  # see `describe_fit`

    def write(self, path: str | Path) -> None:
        write_json(vars(self) | {"predictions": self.predictions.to_dict("list")}, path)

    @classmethod
    def read(cls, path: str | Path) -> "Result":
        plain = read_json(path)
        return cls(**plain | {"predictions": pd.DataFrame(plain["predictions"])})
