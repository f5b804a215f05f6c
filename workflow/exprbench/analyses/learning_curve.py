"""How the AUC grows with the number of labelled samples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from exprbench.config.experiment import CVSettings
from exprbench.errors import OK, CannotFit
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import combine_parts, fold_aucs
from exprbench.evaluation.tasks import Run
from exprbench.evaluation.uncertainty import auc_estimate

CURVE_COLUMNS = ["dataset", "method", "train_per_class", "auc", "ci_low", "ci_high", "status"]


def learning_curve(run: Run, cv: CVSettings, sizes: Sequence[int]) -> pd.DataFrame:
    """Cross-validate on the benchmark's folds with each number of training samples per class."""
    y, splits, task = pd.factorize(run.design.samples["label"])[0], run.design.splits, cache(run.task)
    most = min(np.bincount(np.delete(y, split.test)).min() for split in splits)
    rows = []
    for size in sorted(sizes):
        try:
            if size > most:
                raise CannotFit(f"a training fold has only {most} samples of the smallest class")
            predictions = cross_validate(replace(run.variant, train_per_class=size), task(), splits, cv.seed)
            folds, _ = combine_parts(fold_aucs(predictions), run.variant.protocol)
            found = {"status": OK} | auc_estimate(folds, cv.scheme)
        except CannotFit as reason:
            found = {"status": str(reason)}
        rows.append(run.key | {"train_per_class": size} | found)
    return pd.DataFrame(rows, columns=CURVE_COLUMNS)
