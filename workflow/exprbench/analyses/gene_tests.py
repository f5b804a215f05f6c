"""Each gene's difference between the classes, on all samples. No classifier sees it."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from exprbench.data.dataset import Dataset
from exprbench.evaluation.design import Design
from exprbench.model.task import positive_classes
from exprbench.stats.moderated_t import moderated_paired_t, moderated_t
from exprbench.stats.t_tests import TTest


def _test(values: pd.DataFrame, is_positive: pd.Series, patients: pd.Series) -> tuple[pd.Series, TTest]:
    """Return the fold changes and their test. A patient counts once, and may be its own control."""
    means = values.groupby([is_positive, patients]).mean()
    cases, controls = means.loc[True], means.loc[False]
    paired = cases.index.intersection(controls.index)
    if len(paired) >= max(2, patients.nunique() / 2):
        differences = cases.loc[paired] - controls.loc[paired]
        return differences.mean(), moderated_paired_t(differences.to_numpy())
    larger = len(cases) >= len(controls)
    cases, controls = cases.drop(paired if larger else []), controls.drop([] if larger else paired)
    y = np.repeat([0, 1], [len(controls), len(cases)])
    return cases.mean() - controls.mean(), moderated_t(np.vstack([controls, cases]), y)


def compare_genes(dataset: Dataset, design: Design) -> pd.DataFrame:
    """Return a row per gene, by rising p. With several classes, each is compared with the rest."""
    values, tables = dataset.genes.loc[design.samples.index], []
    for at in positive_classes(dataset.classes):
        change, test = _test(values, design.samples["label"] == dataset.classes[at], design.patients)
        table = pd.DataFrame({"log2_fold_change": change, "mean": values.mean(), "t": test.t, "p": test.p})
        table = table.assign(
            fdr=false_discovery_control(test.p), dataset=dataset.name, positive=dataset.classes[at]
        )
        tables.append(table.rename_axis("gene").reset_index().sort_values(["p", "gene"]))
    return pd.concat(tables)
