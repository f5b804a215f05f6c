"""Choose among a method's settings, in folds within the training samples."""

from itertools import product
from typing import Any

import numpy as np

from exprbench.arrays import Ints
from exprbench.errors import CannotFit
from exprbench.model.fit import inner_fits
from exprbench.model.task import Task
from exprbench.model.variant import Variant
from exprbench.stats.auc import auc


def points(variant: Variant) -> list[dict[str, Any]]:
    return [dict(zip(variant.tune, values, strict=True)) for values in product(*variant.tune.values())]


def best_point(variant: Variant, task: Task, rows: Ints, seed: int) -> dict[str, Any]:
    """Return the settings with the highest mean AUC. Ties go to the one listed first."""
    values, candidates, merits = task.X.to_numpy(), points(variant), []
    for point in candidates:
        try:
            areas = [
                auc(task.y[test] == member.positive, member.assess(values[test]).score)
                for _, test, model in inner_fits(variant.at(point), task, rows, seed)
                for member in model.members
            ]
        except CannotFit:
            areas = []
        merits.append(round(float(np.mean(areas)), 12) if areas else -1)
    return candidates[int(np.argmax(merits))]
