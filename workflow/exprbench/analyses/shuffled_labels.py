"""What each method scores when the labels mean nothing."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from exprbench.config.experiment import CVSettings
from exprbench.errors import OK, CannotFit
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import mean_auc
from exprbench.evaluation.splits import make_splits
from exprbench.evaluation.tasks import Run
from exprbench.stats.folds import shuffle_labels

SHUFFLED_COLUMNS = ["dataset", "method", "shuffle", "auc", "status"]


def shuffled_aucs(run: Run, cv: CVSettings, shuffles: int) -> pd.DataFrame:
    """Redo everything that sees a label, folds included. All methods get the same shuffles."""
    rows, real_task = [], cache(run.task)
    for shuffle in range(1, shuffles + 1):
        try:
            task, rng = real_task(), np.random.default_rng([cv.seed, 0, 0, shuffle])
            task = replace(task, y=shuffle_labels(task.y, task.groups, rng))
            predictions = cross_validate(run.variant, task, make_splits(task.y, task.groups, cv), cv.seed)
            found = {"auc": mean_auc(predictions, run.variant.protocol), "status": OK}
        except CannotFit as reason:
            found = {"status": str(reason)}
        rows.append(run.key | {"shuffle": shuffle} | found)
    return pd.DataFrame(rows, columns=SHUFFLED_COLUMNS)
