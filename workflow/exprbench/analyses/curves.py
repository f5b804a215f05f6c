"""How the AUC grows with the number of labelled samples, and with the number of genes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from exprbench.config.experiment import CVSettings
from exprbench.config.methods import SelectSettings
from exprbench.errors import OK, CannotFit
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import combine_parts, fold_aucs
from exprbench.evaluation.tasks import Run
from exprbench.evaluation.uncertainty import auc_estimate, mean_group_size
from exprbench.model.variant import Variant


def _curve(
    run: Run, cv: CVSettings, column: str, sizes: Sequence[int], variant_of: Callable[[int], Variant]
) -> pd.DataFrame:
    """Cross-validate the variant for each size, on the benchmark's folds."""
    rows, task = [], cache(run.task)
    for size in sorted(sizes):
        try:
            predictions = cross_validate(variant_of(size), task(), run.design.splits, cv.seed)
            folds, _ = combine_parts(fold_aucs(predictions), run.variant.protocol)
            group_size = mean_group_size(run.design.samples["label"], run.design.patients)
            found = {"status": OK} | auc_estimate(folds, cv.scheme, group_size)
        except CannotFit as reason:
            found = {"status": str(reason)}
        rows.append(run.key | {column: size} | found)
    return pd.DataFrame(rows)


def learning_curve(run: Run, cv: CVSettings, sizes: Sequence[int]) -> pd.DataFrame:
    """Train on each number of samples per class."""
    y = pd.factorize(run.design.samples["label"])[0]
    most = min(np.bincount(np.delete(y, split.test)).min() for split in run.design.splits)

    def with_samples(size: int) -> Variant:
        if size > most:
            raise CannotFit(f"a training fold has only {most} samples of the smallest class")
        return replace(run.variant, train_per_class=size)

    return _curve(run, cv, "train_per_class", sizes, with_samples)


def panel_size_curve(run: Run, cv: CVSettings, sizes: Sequence[int]) -> pd.DataFrame:
    """Give the method each number of genes, chosen inside the fold by its own `select.test` if it has one."""
    variant, most = run.variant, len(run.listed_features()[0])
    tune = {key: values for key, values in variant.tune.items() if not key.startswith("select.")}

    def with_genes(size: int) -> Variant:
        if size > most:
            raise CannotFit(f"it has only {most:,} genes to choose from")
        select = SelectSettings(test=variant.select.test if variant.select else "moderated_t", top=size)
        return replace(variant, select=select, tune=tune)

    return _curve(run, cv, "n_genes", sizes, with_genes)
