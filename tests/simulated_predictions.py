"""Predictions tables from a nearest-centroid classifier, whose true AUC is known."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from exprbench.config.experiment import CVSettings
from exprbench.evaluation.splits import make_splits


def design(sizes, scheme="kfold", copies=1, repeats=None, folds=10):
    """Return labels, groups and splits, for `sizes` groups per class of `copies` samples each."""
    y = np.repeat(np.arange(len(sizes)), np.multiply(sizes, copies))
    groups = np.arange(len(y)) // copies
    cv = CVSettings(scheme=scheme, folds=folds, repeats=repeats, max_pairs=60)
    return y, groups, make_splits(y, groups, cv)


def values(rng, y, groups, best_auc, n_genes=5):
    """Return samples by genes. Class c > 0 is raised in gene c - 1, and a group's samples are equal."""
    shifts = np.sqrt(2) * ndtri(best_auc) * (y[:, None] == np.arange(1, n_genes + 1))
    return rng.normal(size=(groups.max() + 1, n_genes))[groups] + shifts


def cross_validated(X, y, splits, best_auc=0.5):
    """Return the predictions and, for two classes, the fits' mean AUC on new samples."""
    fold = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    rows = np.concatenate([split.test for split in splits])
    train = np.ones((len(splits), len(y)), dtype=bool)
    train[fold, rows] = False
    positives, scores = np.arange(y.max() == 1, y.max() + 1), []
    for positive in positives:
        sides = train & (y == positive), train & (y != positive)
        own, rest = (side @ X / side.sum(axis=1, keepdims=True) for side in sides)
        scores.append(((own - rest)[fold] * (X[rows] - (own + rest)[fold] / 2)).sum(axis=1))
    columns = {
        "part": "",
        "repeat": np.array([split.repeat for split in splits])[fold],
        "fold": np.array([split.fold for split in splits])[fold],
        "sample": rows,
        "label": y[rows],
        "predicted": np.argmax(scores, axis=0) if y.max() > 1 else (scores[0] > 0) * 1,
        "abstained": False,
        "n_train": train.sum(axis=1)[fold],
    }
    tables = [
        pd.DataFrame(columns | {"positive": c, "score": s}) for c, s in zip(positives, scores, strict=True)
    ]
    cosines = (own - rest)[:, 0] / np.linalg.norm(own - rest, axis=1)
    return pd.concat(tables, ignore_index=True), ndtr(ndtri(best_auc) * cosines).mean()


def simulate(rng, plan, best_auc, n_genes=5):
    y, groups, splits = plan
    return cross_validated(values(rng, y, groups, best_auc, n_genes), y, splits, best_auc)
