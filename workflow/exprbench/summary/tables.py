"""The tables of one run, and the views of them that several readers need."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from exprbench.errors import OK
from exprbench.evaluation.experiment import Experiment
from exprbench.summary.columns import COLUMNS, text_columns
from exprbench.tables import stack

ALPHA = 0.05


class Tables(dict[str, pd.DataFrame]):
    """By name, as in tables/. Readers share them, so they must not change one."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment

    def add(self, name: str, *parts: pd.DataFrame) -> None:
        """Join the parts under the table's own columns. Unless they say so, mark what is `optimistic`."""
        table = stack(parts, COLUMNS[name], text_columns(name))
        if "optimistic" in table:
            marks = self._optimistic(table) if table["optimistic"].isna().any() else table["optimistic"]
            table["optimistic"] = marks.astype(bool)
        self[name] = table

    def add_rows(self, name: str, rows: Iterable[Mapping[str, Any]]) -> None:
        self.add(name, pd.DataFrame(list(rows)))

    def _optimistic(self, table: pd.DataFrame) -> pd.Series:
        experiment = self.experiment
        prefiltered = [name for name, settings in experiment.datasets.items() if settings.prefiltered]
        published = [name for name, variant in experiment.methods.items() if variant.protocol == "published"]
        datasets = table.filter(["train", "dataset"]).isin(prefiltered).any(axis=1)
        return datasets | table.filter(["method", "method_a", "method_b", "baseline"]).isin(published).any(
            axis=1
        )

    @cached_property
    def fitted(self) -> pd.DataFrame:
        """The rows of auc.tsv that have a result."""
        return self["auc"][self["auc"]["status"] == OK]

    @cached_property
    def honest(self) -> pd.DataFrame:
        """The results that a verdict may rest on."""
        return self.fitted[~self.fitted["optimistic"]]

    @cached_property
    def on_genes(self) -> pd.DataFrame:
        """The honest results that owe nothing to clinical covariates, and so may lead."""
        clinical = [name for name, variant in self.experiment.methods.items() if variant.uses_covariates]
        return self.honest[~self.honest["method"].isin(clinical)]

    @cached_property
    def methods(self) -> list[str]:
        """Every method, by falling mean AUC. Optimistic and incomplete ones come after the rest."""
        order = ["optimistic", "n_datasets", "mean_auc"]
        ranked = self["summary"].sort_values(order, ascending=[True, False, False])
        return list(dict.fromkeys([*ranked["method"], *self["auc"]["method"]]))

    @cached_property
    def targets(self) -> list[str]:
        """The datasets of auc.tsv, with those of a family together."""
        names = list(self["auc"]["dataset"].unique())
        families = [self.experiment.family(name) for name in names]
        return sorted(names, key=lambda name: families.index(self.experiment.family(name)))
