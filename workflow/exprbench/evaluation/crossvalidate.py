"""The one cross-validation loop."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from exprbench.evaluation.fitting import Fit, answers, fit_variant, leaked_columns
from exprbench.evaluation.result import PREDICTION_COLUMNS
from exprbench.evaluation.splits import SINGLES, Split, training_positions
from exprbench.evaluation.task import Task
from exprbench.methods.variant import Variant


def fit_seed(seed: int, repeat: int = 0, fold: int = 0) -> int:
    """Return a fit's `random_state`, which no other method or job can affect."""
    return int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1)


def cross_validate(
    variant: Variant,
    task: Task,
    splits: Sequence[Split],
    seed: int,
    on_fit: Callable[[Split, list[Fit]], None] | None = None,
) -> pd.DataFrame:
    """Return a row per fit and test sample.

    The columns are part, repeat, fold, sample, label, positive, score, predicted, abstained and n_train.
    """
    singles = [split for split in splits if split.repeat == SINGLES]
    if singles and variant.protocol == "published":
        splits = singles  # the papers pool these scores, and hold out no pairs
    columns = leaked_columns(variant, task)
    values, folds = task.X.to_numpy(), []
    for split in splits:
        train = training_positions(task.y, task.groups, split, variant.train_per_class, seed)
        fits = fit_variant(
            variant, task, train, fit_seed(seed, split.repeat, split.fold), columns, split.test
        )
        fold = answers(fits, values[split.test], len(task.classes))
        fold["row"] = split.test[fold["row"]]
        for name, value in (("repeat", split.repeat), ("fold", split.fold), ("n_train", len(train))):
            fold[name] = np.full(len(fold["row"]), value)
        folds.append(fold)
        if on_fit:
            on_fit(split, fits)
    table = named({name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}, task)
    return table[PREDICTION_COLUMNS]


def named(columns: dict[str, np.ndarray], task: Task) -> pd.DataFrame:
    """Replace the positions in `answers` by the names of the task's samples and classes."""
    classes, rows = np.array(task.classes, dtype=object), columns["row"]
    return pd.DataFrame(columns).assign(
        sample=task.X.index[rows],
        label=classes[task.y[rows]],
        positive=classes[columns["positive"]],
        predicted=classes[columns["predicted"]],
    )
