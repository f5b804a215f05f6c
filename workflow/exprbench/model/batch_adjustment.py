"""The step that removes batch effects, as the training samples show them. No label is used."""

from dataclasses import replace

import numpy as np
import pandas as pd

from exprbench.arrays import Ints
from exprbench.model.task import Task
from exprbench.model.transform import rescaled
from exprbench.stats.combat import combat

_FEWEST_TO_ADJUST = 3


def adjust_batches(task: Task, rows: Ints) -> Task:
    """Return the task with every sample moved by ComBat's estimates from the training samples at `rows`.

    A batch that training lacks is centred on its own mean. One with under three samples stays as it is.
    """
    if task.batches is None:
        return task
    everyone = pd.concat([task.X, task.unlabelled])
    values, genes = everyone.to_numpy().copy(), task.gene_columns
    training = {batch: rows[task.batches[rows] == batch] for batch in np.unique(task.batches)}
    seen = [batch for batch, own in training.items() if len(own) >= _FEWEST_TO_ADJUST]
    grand_mean = values[rows, genes].mean(axis=0)
    estimates = dict(
        zip(seen, combat([values[training[b], genes] for b in seen]) if seen else [], strict=True)
    )
    for batch, own in training.items():
        members = np.flatnonzero(task.batches == batch)
        block = values[members, genes]
        if batch in estimates:
            values[members, genes] = rescaled(block, *estimates[batch]) + grand_mean
        elif not len(own) and len(members) >= _FEWEST_TO_ADJUST:
            values[members, genes] = block - block.mean(axis=0) + grand_mean
    adjusted, n_labelled = pd.DataFrame(values, everyone.index, task.X.columns, copy=False), len(task.y)
    return replace(
        task, X=adjusted[:n_labelled], unlabelled=None if task.unlabelled is None else adjusted[n_labelled:]
    )
