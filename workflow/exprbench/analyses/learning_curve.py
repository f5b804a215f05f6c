"""How the AUC grows with the number of labelled samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from exprbench.errors import CannotFit
from exprbench.evaluation.aggregate import auc_figures
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import combine_parts, fold_aucs
from exprbench.evaluation.result import OK
from exprbench.evaluation.splits import Split
from exprbench.evaluation.task import Task
from exprbench.methods.variant import Variant


def learning_curve(
    variant: Variant, task: Task, splits: Sequence[Split], cv: Mapping[str, Any], sizes: Sequence[int]
) -> pd.DataFrame:
    """Cross-validate on the benchmark's folds with each number of training samples per class."""
    most = min(np.bincount(np.delete(task.y, split.test)).min() for split in splits)
    rows = []
    for size in sorted(sizes):
        try:
            if size > most:
                raise CannotFit(f"a training fold has only {most} samples of the smallest class")
            predictions = cross_validate(replace(variant, train_per_class=size), task, splits, cv["seed"])
            folds, _ = combine_parts(fold_aucs(predictions), variant.protocol)
            rows.append({"train_per_class": size, "status": OK} | auc_figures(folds, cv["scheme"]))
        except CannotFit as reason:
            rows.append({"train_per_class": size, "status": str(reason)})
    return pd.DataFrame(rows, columns=["train_per_class", "auc", "ci_low", "ci_high", "status"])
