"""The AUC and accuracy of one method's predictions on one dataset."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats, Ints
from exprbench.evaluation.splits import SINGLES
from exprbench.stats.auc import auc
from exprbench.stats.delong import placements

FOLD_COLUMNS = ["part", "repeat", "fold", "auc", "n_train", "n_test", "n_positive", "n_negative"]


class Ranking(NamedTuple):
    key: tuple[str, int, int]  # part, repeat and fold
    is_positive: Bools
    score: Floats
    n_train: int
    rows: Ints  # positions in the predictions


def rankings(predictions: pd.DataFrame) -> Iterator[Ranking]:
    """Yield each set of scores that may be ranked together, for AUCs and ROC curves. Fits are never mixed.

    The exception is the published leave-one-out protocol, whose pooled scores count as one fold.
    """
    pooled = (predictions["repeat"] == SINGLES).all()
    keys = (predictions.assign(fold=0) if pooled else predictions).groupby(
        ["part", "repeat", "fold", "positive"]
    )
    is_positive = (predictions["label"] == predictions["positive"]).to_numpy()
    score, n_train = predictions["score"].to_numpy(), predictions["n_train"].to_numpy()
    for (part, repeat, fold, _), at in keys.indices.items():
        if pooled or repeat != SINGLES:
            yield Ranking((part, repeat, fold), is_positive[at], score[at], n_train[at[0]], at)


def fold_aucs(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the AUC of each part and fold, averaged over positive classes."""
    rows: dict[tuple[str, int, int], list[tuple[float, ...]]] = {}
    for key, is_positive, score, n_train, _ in rankings(predictions):
        values = (auc(is_positive, score), n_train, len(score), is_positive.sum(), (~is_positive).sum())
        rows.setdefault(key, []).append(values)
    return pd.DataFrame(
        [(*key, *np.mean(values, axis=0)) for key, values in rows.items()], columns=FOLD_COLUMNS
    )


def influences(predictions: pd.DataFrame, groups: pd.Series) -> Floats:
    """Return how far each of the sorted `groups` moves the mean of the folds' AUCs, as in DeLong's method."""
    placement, weight = np.zeros((2, len(predictions)))
    for _, is_positive, score, _, rows in rankings(predictions):
        placement[rows] = placements(is_positive, score)
        weight[rows] = 1 / np.where(is_positive, is_positive.sum(), (~is_positive).sum())
    pull = (placement - np.average(placement, weights=weight)) * 2 * weight / weight.sum()
    codes = pd.Series(pd.factorize(groups, sort=True)[0], groups.index)
    return np.bincount(codes.loc[predictions["sample"]], pull, codes.max() + 1).astype(float)


def combine_parts(folds: pd.DataFrame, protocol: str) -> tuple[pd.DataFrame, str]:
    """Return one AUC per fold: the parts' mean or, as published, the best part's, with its name."""
    best = ""
    if protocol == "published":
        best = folds.groupby("part")["auc"].mean().round(12).idxmax()
        folds = folds[folds["part"] == best]
    return folds.drop(columns="part").groupby(["repeat", "fold"], as_index=False).mean(), best


def mean_auc(predictions: pd.DataFrame, protocol: str) -> float:
    return float(combine_parts(fold_aucs(predictions), protocol)[0]["auc"].mean())


def _confusion_metrics(confusion: np.ndarray) -> tuple[float, float, float]:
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


def decisions(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that count as decisions: under leave-one-out, those of the single samples."""
    singles = predictions[predictions["repeat"] == SINGLES]
    return singles if len(singles) else predictions


def decision_metrics(predictions: pd.DataFrame) -> dict[str, float]:
    """Return the metrics of each repeat's decisions, averaged over repeats and parts.

    An abstention counts with its forced prediction.
    """
    decided = decisions(predictions).drop_duplicates(["part", "repeat", "sample"])
    codes, classes = pd.factorize(pd.concat([decided["label"], decided["predicted"]]))
    cells = codes[: len(decided)] * len(classes) + codes[len(decided) :]
    by_repeat = [
        _confusion_metrics(
            np.bincount(cells[at], minlength=len(classes) ** 2).reshape(len(classes), -1) * 1.0
        )
        for at in decided.groupby(["part", "repeat"]).indices.values()
    ]
    means = dict(
        zip(("accuracy", "balanced_accuracy", "mcc"), np.mean(by_repeat, axis=0).tolist(), strict=True)
    )
    return means | {"abstention_rate": float(decided["abstained"].mean())}
