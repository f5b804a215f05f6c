"""ROC curves, averaged over folds so that scores of different fits never meet."""

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.evaluation.metrics import rankings

RATES = np.linspace(0, 1, 101)


def sensitivity(is_positive: Bools, score: Floats) -> Floats:
    """Return one fit's curve at RATES. Tied scores give a slope, and a step counts at its middle."""
    level = np.unique(-score, return_inverse=True)[1]
    true, false = (np.append(0, np.bincount(level, side).cumsum()) for side in (is_positive, ~is_positive))
    before, after = (np.interp(RATES + step, false / false[-1], true / true[-1]) for step in (-1e-9, 1e-9))
    return np.where(RATES == 0, after, np.where(RATES == 1, before, (before + after) / 2))


def mean_curve(predictions: pd.DataFrame) -> Floats:
    """Average over the same folds, parts and positive classes as the AUC does."""
    return np.mean([sensitivity(each.is_positive, each.score) for each in rankings(predictions)], axis=0)


def roc_table(predictions: pd.DataFrame, fitted: pd.DataFrame) -> pd.DataFrame:
    """Return the curve of each row of auc.tsv that has a figure."""
    rows, positions = [], predictions.groupby(["dataset", "method"]).indices
    for row in fitted.itertuples():
        own = predictions.iloc[positions[row.dataset, row.method]]
        curve = mean_curve(own[own["part"] == row.best_part] if row.best_part else own)
        rows += [
            (row.dataset, row.method, *point, row.optimistic)
            for point in zip(RATES.round(2), curve.round(4), strict=True)
        ]
    return pd.DataFrame(
        rows, columns=["dataset", "method", "false_positive_rate", "sensitivity", "optimistic"]
    )
