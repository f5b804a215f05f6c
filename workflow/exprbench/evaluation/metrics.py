"""Figures from one method's predictions on one dataset."""

import numpy as np
import pandas as pd

from exprbench.evaluation.splits import SINGLES
from exprbench.stats.auc import auc

FOLD_COLUMNS = ["part", "repeat", "fold", "auc", "n_train", "n_test", "n_positive", "n_negative"]


def is_pooled(predictions: pd.DataFrame) -> bool:
    """Say if only single samples were held out, as in the published leave-one-out protocol."""
    return bool((predictions["repeat"] == SINGLES).all())


def fold_aucs(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the AUC of each part and fold, averaged over positive classes. Fits are never mixed.

    The exception is the published leave-one-out protocol, whose pooled scores count as one fold.
    """
    ranked = (
        predictions.assign(fold=0)
        if is_pooled(predictions)
        else predictions[predictions["repeat"] != SINGLES]
    )
    is_positive = (ranked["label"] == ranked["positive"]).to_numpy()
    score, n_train = ranked["score"].to_numpy(), ranked["n_train"].to_numpy()
    rows: dict[tuple[str, int, int], list[tuple[float, ...]]] = {}
    for (part, repeat, fold, _), at in ranked.groupby(["part", "repeat", "fold", "positive"]).indices.items():
        n_positive = is_positive[at].sum()
        figures = (auc(is_positive[at], score[at]), n_train[at[0]], len(at), n_positive, len(at) - n_positive)
        rows.setdefault((part, repeat, fold), []).append(figures)
    return pd.DataFrame(
        [(*key, *np.mean(figures, axis=0)) for key, figures in rows.items()], columns=FOLD_COLUMNS
    )


def combine_parts(folds: pd.DataFrame, protocol: str) -> tuple[pd.DataFrame, str]:
    """Return one AUC per fold: the parts' mean or, as published, the best part's, with its name."""
    best = ""
    if protocol == "published":
        best = folds.groupby("part")["auc"].mean().round(12).idxmax()
        folds = folds[folds["part"] == best]
    return folds.drop(columns="part").groupby(["repeat", "fold"], as_index=False).mean(), best


def mean_auc(predictions: pd.DataFrame, protocol: str) -> float:
    return float(combine_parts(fold_aucs(predictions), protocol)[0]["auc"].mean())


def _confusion_figures(confusion: np.ndarray) -> tuple[float, float, float]:
    """Return accuracy, balanced accuracy and MCC, from counts with true classes in rows."""
    n, correct, true, called = (
        confusion.sum(),
        confusion.trace(),
        confusion.sum(axis=1),
        confusion.sum(axis=0),
    )
    spread = np.sqrt((n**2 - called @ called) * (n**2 - true @ true))
    mcc = (correct * n - true @ called) / spread if spread else 0.0
    return correct / n, (confusion.diagonal()[true > 0] / true[true > 0]).mean(), mcc


def decision_metrics(predictions: pd.DataFrame) -> dict[str, float]:
    """Return figures over each repeat's decisions, averaged over repeats and parts.

    An abstention counts with its forced prediction. Leave-one-out uses the single samples.
    """
    singles = predictions[predictions["repeat"] == SINGLES]
    decided = (singles if len(singles) else predictions).drop_duplicates(["part", "repeat", "sample"])
    codes, classes = pd.factorize(pd.concat([decided["label"], decided["predicted"]]))
    cells = codes[: len(decided)] * len(classes) + codes[len(decided) :]
    figures = [
        _confusion_figures(
            np.bincount(cells[at], minlength=len(classes) ** 2).reshape(len(classes), -1) * 1.0
        )
        for at in decided.groupby(["part", "repeat"]).indices.values()
    ]
    means = dict(
        zip(("accuracy", "balanced_accuracy", "mcc"), np.mean(figures, axis=0).tolist(), strict=True)
    )
    return means | {"abstention_rate": float(decided["abstained"].mean())}
