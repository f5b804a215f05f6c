"""Whether the genes add to the clinical covariates."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from exprbench.evaluation.metrics import rankings
from exprbench.evaluation.uncertainty import overlap_inflation
from exprbench.model.variant import Variant
from exprbench.summary.comparisons import benjamini_hochberg


def _influences(predictions: pd.DataFrame, patients: pd.Series) -> pd.Series:
    """Return how far each patient moves the mean of the folds' AUCs, as in DeLong's method."""
    placement, weight = np.zeros((2, len(predictions)))
    for fold in rankings(predictions):
        cases, controls = fold.rows[fold.is_positive], fold.rows[~fold.is_positive]
        ordered = (1 + np.sign(fold.score[fold.is_positive, None] - fold.score[~fold.is_positive])) / 2
        placement[cases], placement[controls] = ordered.mean(axis=1), ordered.mean(axis=0)
        weight[cases], weight[controls] = 1 / len(cases), 1 / len(controls)
    influence = (placement - np.average(placement, weights=weight)) * 2 * weight / weight.sum()
    return pd.Series(influence).groupby(patients[predictions["sample"]].to_numpy()).sum()


def added_value(
    variants: Mapping[str, Variant],
    aucs: Mapping[str, float],
    predictions: Mapping[str, pd.DataFrame],
    patients: pd.Series,
) -> pd.DataFrame:
    """On one dataset, set each method with `covariates: true` against the best that has the covariates alone.

    The two share most of their errors patient by patient, which a comparison of a few folds would waste.
    """
    alone, rows = [method for method in aucs if variants[method].entry.level == "covariates"], []
    for method in (method for method in aucs if variants[method].covariates and alone):
        baseline = max(alone, key=aucs.__getitem__)
        paired = _influences(predictions[method], patients) - _influences(predictions[baseline], patients)
        fewest = patients[predictions[method]["sample"]].groupby(predictions[method]["label"].to_numpy()).nunique().min()
        # Equal rankings, as when the genes get no weight, still leave room for one patient to move.
        variance = max((paired**2).sum(), (0.25 / fewest) ** 2) * overlap_inflation(predictions[method])
        gain, error, freedom = aucs[method] - aucs[baseline], np.sqrt(variance), max(fewest - 1, 1)
        low, high = np.clip(gain + stdtrit(freedom, [0.025, 0.975]) * error, -1, 1)
        row = {"method": method, "baseline": baseline, "auc": aucs[method], "baseline_auc": aucs[baseline]}
        rows.append(row | {"gain": gain, "ci_low": low, "ci_high": high, "p": 2 * stdtr(freedom, -abs(gain) / error)})
    table = pd.DataFrame(rows)
    return table.assign(p_bh=benjamini_hochberg(table["p"])) if rows else table
