"""Whether the genes add to the clinical covariates."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from exprbench.evaluation.experiment import Experiment
from exprbench.summary.comparisons import within_dataset


def added_value(experiment: Experiment, dataset: str, folds: Mapping[str, pd.DataFrame]) -> list[dict[str, Any]]:
    """Set each method with `covariates: true` against the best one that has the covariates alone."""
    variants = [experiment.methods[method] for method in folds]
    means = {method: own["auc"].mean() for method, own in folds.items()}
    alone = [variant.id for variant in variants if variant.entry.level == "covariates"]
    pairs = [(variant.id, max(alone, key=means.__getitem__)) for variant in variants if variant.covariates and alone]
    tests = within_dataset(dataset, folds, pairs, experiment.config.cv.scheme).drop(columns="optimistic")
    rows = tests.rename(columns={"method_a": "method", "method_b": "baseline", "difference": "gain"})
    return [
        row | {"auc": means[row["method"]], "baseline_auc": means[row["baseline"]]} for row in rows.to_dict("records")
    ]
