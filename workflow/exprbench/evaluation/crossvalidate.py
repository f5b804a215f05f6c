"""The one cross-validation loop."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from exprbench.evaluation.splits import SINGLES, Split, training_positions
from exprbench.model.model import Model
from exprbench.model.task import Task
from exprbench.model.train import preselect, train
from exprbench.model.variant import Variant

PREDICTION_COLUMNS = [
    *("repeat", "fold", "sample", "label", "positive"),
    *("score", "predicted", "abstained", "part", "n_train"),
]


def fit_seed(seed: int, repeat: int = 0, fold: int = 0) -> int:
    """Return a fit's `random_state`, which no other method or job can affect."""
    return int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1)


def cross_validate(
    variant: Variant,
    task: Task,
    splits: Sequence[Split],
    seed: int,
    on_fit: Callable[[Model], None] | None = None,
) -> pd.DataFrame:
    """Return a row of `PREDICTION_COLUMNS` for each test sample and member of its fold's model."""
    singles = [split for split in splits if split.repeat == SINGLES]
    if singles and variant.protocol == "published":
        splits = singles  # the papers pool these scores, and hold out no pairs
    preselected, values, folds = preselect(variant, task), task.X.to_numpy(), []
    for split in splits:
        rows = training_positions(task.y, task.groups, split, variant.train_per_class, seed)
        spare = np.setdiff1d(np.arange(len(task.y)), np.union1d(rows, split.test))
        model = train(variant, task, rows, fit_seed(seed, split.repeat, split.fold), spare, preselected)
        fold = model.answers(values[split.test])
        fold["row"] = split.test[fold["row"]]
        for name, value in (("repeat", split.repeat), ("fold", split.fold), ("n_train", len(rows))):
            fold[name] = np.full(len(fold["row"]), value)
        folds.append(fold)
        if on_fit:
            on_fit(model)
    columns = {name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}
    labels = np.array(task.classes, dtype=object)[task.y[columns["row"]]]
    return pd.DataFrame(columns).assign(sample=task.X.index[columns["row"]], label=labels)[PREDICTION_COLUMNS]
