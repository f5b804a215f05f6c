"""Turn the results of all jobs into the tables."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from exprbench.evaluation import comparisons, metrics
from exprbench.evaluation.design import linked_sets
from exprbench.evaluation.result import OK, PREDICTION_COLUMNS, Result
from exprbench.evaluation.uncertainty import above_chance, hanley_mcneil_error

_AUC = (
    "dataset method auc ci_low ci_high status accuracy balanced_accuracy mcc abstention_rate "
    "p_chance p_chance_adjusted n_features n_rules optimistic best_part unit"
)


def stack(tables: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    """Concatenate, keeping the header when there are no rows."""
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True)[list(columns)] if filled else pd.DataFrame(columns=columns)


def auc_figures(folds: pd.DataFrame, scheme: str) -> dict[str, float]:
    """Return the mean AUC of one method's folds, its 95% interval, and the one-sided p against chance."""
    found, area = above_chance(folds, scheme), float(folds["auc"].mean())
    low, high = np.clip([area - found.half_width, area + found.half_width], 0, 1).tolist()
    return {"auc": area, "ci_low": low, "ci_high": high, "p_chance": found.p_above}


def _auc_row(result: Result, folds: pd.DataFrame, best: str, scheme: str) -> dict[str, Any]:
    predictions = result.predictions
    return {
        **auc_figures(folds, scheme),
        **metrics.decision_metrics(predictions[predictions["part"] == best] if best else predictions),
        "n_features": result.n_features,
        "n_rules": result.n_rules,
        "best_part": best,
    }


def _marked(tests: pd.DataFrame, datasets: str, aucs: pd.DataFrame) -> pd.DataFrame:
    """Mark each comparison that an optimistic figure went into."""
    optimistic = set(aucs.loc[aucs["optimistic"], ["dataset", "method"]].itertuples(index=False, name=None))
    return tests.assign(
        optimistic=[
            any((dataset, method) in optimistic for dataset in used.split() for method in pair)
            for used, *pair in tests[[datasets, "method_a", "method_b"]].itertuples(index=False)
        ]
    )


def aggregate(
    results: Sequence[Result],
    *,
    protocols: Mapping[str, str],
    pairs: comparisons.Pairs,
    scheme: str,
    prefiltered: Collection[str],
    shared: pd.DataFrame,
) -> dict[str, pd.DataFrame]:
    """Return the tables by name. `protocols` is by method; `shared` lists samples in two datasets."""
    targets = list(dict.fromkeys(result.dataset for result in results))
    unit_of = linked_sets(targets, zip(shared["dataset"], shared["other_dataset"], strict=True))
    rows, fold_tables, predictions = [], [], []
    folds: dict[str, dict[str, pd.DataFrame]] = {dataset: {} for dataset in targets}
    for result in results:
        key, protocol = {"dataset": result.dataset, "method": result.method}, protocols[result.method]
        optimistic = protocol == "published" or result.dataset in prefiltered
        row = key | {"status": result.status, "optimistic": optimistic, "unit": unit_of[result.dataset]}
        if result.status == OK:
            by_part = metrics.fold_aucs(result.predictions)
            folds[result.dataset][result.method], best = metrics.combine_parts(by_part, protocol)
            row |= _auc_row(result, folds[result.dataset][result.method], best, scheme)
            fold_tables.append(by_part.assign(**key))
            predictions.append(result.predictions.assign(**key))
        rows.append(row)

    aucs = pd.DataFrame(rows, columns=_AUC.split())
    n_methods = aucs.groupby("dataset")["p_chance"].transform("count")
    aucs["p_chance_adjusted"] = (aucs["p_chance"] * n_methods).clip(upper=1)
    by_fold = stack(fold_tables, ["dataset", "method", *metrics.FOLD_COLUMNS])
    by_fold["se_hanley_mcneil"] = hanley_mcneil_error(
        *by_fold[["auc", "n_positive", "n_negative"]].to_numpy(dtype=float).T
    )
    within = [comparisons.within_dataset(dataset, folds[dataset], pairs, scheme) for dataset in targets]
    timings = [(result.dataset, result.method, round(result.cpu_seconds, 4)) for result in results]
    return {
        "auc": aucs,
        "fold_auc": by_fold,
        "predictions": stack(predictions, ["dataset", "method", *PREDICTION_COLUMNS]),
        "significance": _marked(comparisons.across_datasets(aucs, pairs), "datasets", aucs),
        "within_dataset": _marked(stack(within, within[0].columns), "dataset", aucs),
        "summary": comparisons.summarise(aucs),
        "timings": pd.DataFrame(timings, columns=["dataset", "method", "cpu_seconds"]),
    }
