"""How one method's calls and probabilities would serve as a diagnostic test.

Each function takes its predictions on a dataset or another cohort, and `groups` by sample.
Repeats and parts are averaged, and never narrow an interval. A column `weight` allows for censoring.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from exprbench.arrays import Floats
from exprbench.evaluation.metrics import decisions
from exprbench.evaluation.uncertainty import (
    mean_group_size,
    overlap_inflation,
    share_estimate,
    weighting_loss,
)
from exprbench.tables import stack

RISK_THRESHOLDS = np.arange(1, 100) / 100
METRICS = ("sensitivity", "specificity", "ppv", "npv", "brier", "calibration_slope")
_UNKNOWN = (np.nan, np.nan, np.nan)
_SAMPLES_PER_BIN, _MOST_BINS = 10, 10
_NEWTON_STEPS = 50


def _by_positive(predictions: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each positive class's rows that have a label and `column`, indexed by sample."""
    known = decisions(predictions).dropna(subset=["label", column]).set_index("sample")
    known = known.assign(is_positive=known["label"] == known["positive"], weight=known.get("weight", 1.0))
    yield from known.groupby("positive")


def _mean(values: pd.Series, rows: pd.DataFrame) -> float:
    return float(np.average(values, weights=rows["weight"]))


def _call_metrics(rows: pd.DataFrame, groups: pd.Series | None) -> list[tuple[float, float, float]]:
    truth, called = rows["is_positive"], rows["predicted"] == rows["positive"]
    right = truth == called
    return [share_estimate(right[among], rows, groups) for among in (truth, ~truth, called, ~called)]


def _margins(variance: float, rows: pd.DataFrame) -> Floats:
    return ndtri([0.025, 0.975]) * np.sqrt(variance * overlap_inflation(rows))


def _brier_score(rows: pd.DataFrame, n: float) -> tuple[float, float, float]:
    """Return the mean squared error. Errors are skewed, so its interval is made on the log scale."""
    risk = rows["probability"]
    errors = (risk - rows["is_positive"]) ** 2
    # A small cohort may lack the confident mistakes that the probabilities themselves foresee.
    variance = max(errors.var(), (risk * (1 - risk) * (1 - 2 * risk) ** 2).mean())
    score = _mean(errors, rows)
    low, high = score * np.exp(_margins(variance / n, rows) / score)
    return score, low, min(high, 1.0)


def _calibration_slope(rows: pd.DataFrame, n: float) -> tuple[float, float, float]:
    """Regress the class on the log odds. Firth's (1993) penalty keeps every slope finite."""
    log_odds, y = logit(rows["probability"].to_numpy(dtype=float)), rows["is_positive"].to_numpy()
    if np.ptp(log_odds) < 1e-6 or y.all() or not y.any():
        return _UNKNOWN
    X, coefficients = np.column_stack([np.ones(len(y)), log_odds]), np.zeros(2)
    weight = n * (rows["weight"] / rows["weight"].sum()).to_numpy()
    for _ in range(_NEWTON_STEPS):
        fitted = expit(X @ coefficients)
        information = weight * fitted * (1 - fitted)
        covariance = np.linalg.inv(X.T * information @ X)
        leverage = information * (X @ covariance * X).sum(axis=1)
        # Half steps, as whole ones can swing for ever on a few samples.
        coefficients += covariance @ X.T @ (weight * (y - fitted) + leverage * (0.5 - fitted)) / 2
    low, high = coefficients[1] + _margins(covariance[1, 1], rows)
    return coefficients[1], low, high


def diagnostics(predictions: pd.DataFrame, groups: pd.Series | None = None) -> pd.DataFrame:
    """Return a row per positive class, with each of METRICS and its 95% limits, such as `ppv_low`."""
    calls = {
        positive: _call_metrics(rows, groups) for positive, rows in _by_positive(predictions, "predicted")
    }
    risks = {}
    for positive, rows in _by_positive(predictions, "probability"):
        labels = rows["label"].groupby("sample").first()
        n = len(labels) / mean_group_size(labels, groups) / weighting_loss(rows["weight"])
        risks[positive] = [_brier_score(rows, n), _calibration_slope(rows, n)]
    return pd.DataFrame(
        [
            (positive, *np.ravel(calls.get(positive, [_UNKNOWN] * 4) + risks.get(positive, [_UNKNOWN] * 2)))
            for positive in calls | risks
        ],
        columns=["positive", *(metric + end for metric in METRICS for end in ("", "_low", "_high"))],
    )


def confusion_matrix(predictions: pd.DataFrame, groups: pd.Series | None = None) -> pd.DataFrame:
    """Return how many samples of each class get each call in a repeat, and their share of the class."""
    known = decisions(predictions).dropna(subset=["label", "predicted"]).set_index("sample")
    classes, cells = sorted({*known["label"], *known["predicted"], *known["positive"]}), []
    for label, called in known.groupby("label")["predicted"]:
        for predicted in classes:
            share, low, high = share_estimate(called == predicted, known, groups)
            cells.append(
                (label, predicted, (called == predicted).mean() * called.index.nunique(), share, low, high)
            )
    return pd.DataFrame(cells, columns=["label", "predicted", "n", "share", "ci_low", "ci_high"])


def calibration_curve(predictions: pd.DataFrame, groups: pd.Series | None = None) -> pd.DataFrame:
    """Return the mean probability and the share of positives in bins of about equal size."""
    points = []
    for positive, rows in _by_positive(predictions, "probability"):
        n = rows.index.nunique()
        n_bins = np.clip(n // _SAMPLES_PER_BIN, 2, _MOST_BINS)
        bins = np.ceil(rows["probability"].rank().to_numpy() * n_bins / len(rows))
        points += [
            (
                positive,
                n * len(own) / len(rows),
                _mean(own["probability"], own),
                *share_estimate(own["is_positive"], rows, groups),
            )
            for _, own in rows.groupby(bins)
        ]
    return pd.DataFrame(points, columns=["positive", "n", "probability", "observed", "ci_low", "ci_high"])


def decision_curve(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the net benefit (Vickers and Elkin 2006) of treating from each risk up, and of treating all."""
    curves = []
    for positive, rows in _by_positive(predictions, "probability"):
        risk, is_positive, weight = (
            rows[[name]].to_numpy() for name in ("probability", "is_positive", "weight")
        )
        benefit = np.where(is_positive, 1, -RISK_THRESHOLDS / (1 - RISK_THRESHOLDS)) * weight / weight.sum()
        curve = {
            "net_benefit": (benefit * (risk >= RISK_THRESHOLDS)).sum(axis=0),
            "treat_all": benefit.sum(axis=0),
        }
        curves.append(pd.DataFrame({"positive": positive, "threshold": RISK_THRESHOLDS} | curve))
    return stack(curves, ["positive", "threshold", "net_benefit", "treat_all"])
