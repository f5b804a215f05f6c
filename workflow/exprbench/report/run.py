"""A finished run's folder, as the report reads it."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import pandas as pd

from exprbench.config.experiment import Experiment
from exprbench.data.dataset import Dataset
from exprbench.evaluation.result import OK
from exprbench.tables import read_table, write_table

ALPHA = 0.05
# Columns that hold names, which may look like numbers.
_TEXT = (
    "dataset method status unit best_part method_a method_b datasets part positive sample label predicted "
    "class rule sources source_genes modules settings terms feature gene source module theme other "
    "other_dataset matched_by train normalisation note"
)


class Run:
    """The folder results/<name>, and the experiment that filled it."""

    def __init__(self, folder: str | Path, experiment: Experiment) -> None:
        self.folder, self.experiment, self.config = Path(folder), experiment, experiment.config
        self._tables: dict[str, pd.DataFrame] = {}

    def read(self, relative: str, text: Collection[str] = ()) -> pd.DataFrame:
        return read_table(self.folder / relative, text)

    def table(self, name: str) -> pd.DataFrame:
        """Return tables/<name>.tsv. Callers share it, so they must not change it."""
        if name not in self._tables:
            table = self.read(f"tables/{name}.tsv", _TEXT.split())
            self._tables[name] = table.astype({"optimistic": bool} if "optimistic" in table else {})
        return self._tables[name]

    def write(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        write_table(table, self.folder / "tables" / f"{name}.tsv")
        return table

    def dataset(self, name: str) -> Dataset:
        """Open a dataset afresh, so that its matrices leave memory with the caller."""
        return Dataset(self.folder / "datasets" / name / "normalised")

    def is_optimistic(self, dataset: str, method: str) -> bool:
        published = self.experiment.methods[method].protocol == "published"
        return published or self.experiment.datasets[dataset]["prefiltered"]

    @cached_property
    def fitted(self) -> pd.DataFrame:
        """The rows of auc.tsv that have a figure."""
        aucs = self.table("auc")
        return aucs[aucs["status"] == OK]

    @cached_property
    def honest(self) -> pd.DataFrame:
        """The figures that a verdict may rest on."""
        return self.fitted[~self.fitted["optimistic"]]

    @cached_property
    def methods(self) -> list[str]:
        """Every method, by falling mean AUC. Optimistic and incomplete ones come after the rest."""
        summary = self.table("summary")
        ranked = summary.sort_values(["optimistic", "n_datasets", "mean_auc"], ascending=[True, False, False])
        return list(dict.fromkeys([*ranked["method"], *self.table("auc")["method"]]))

    @cached_property
    def targets(self) -> list[str]:
        """The datasets of auc.tsv, with those of a family together."""
        names = list(self.table("auc")["dataset"].unique())
        families = [self.experiment.family(name) for name in names]
        return sorted(names, key=lambda name: families.index(self.experiment.family(name)))
