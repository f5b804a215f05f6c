"""From each method's predictions to its AUCs, ROC curves and results by class."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from exprbench.errors import OK
from exprbench.evaluation import metrics
from exprbench.evaluation.benchmark import Benchmark
from exprbench.evaluation.design import Design, linked_sets
from exprbench.evaluation.uncertainty import auc_estimate, hanley_mcneil_error, mean_group_size
from exprbench.stats.survival import with_weights
from exprbench.summary.added_value import added_value
from exprbench.summary.classes import class_recalls, pair_aucs
from exprbench.summary.comparisons import across_datasets, method_means, within_dataset
from exprbench.summary.data_checks import DataCheck
from exprbench.summary.diagnostics import calibration_curve, confusion_matrix, decision_curve, diagnostics
from exprbench.summary.roc import RATES, mean_curve
from exprbench.summary.survival import survival_tables
from exprbench.summary.tables import Tables

_BY_RUN = (
    "predictions",
    "fold_auc",
    "roc",
    "diagnostics",
    "confusion",
    "calibration",
    "decision_curve",
    "class_recall",
    "class_pairs",
    "survival",
    "kaplan_meier",
    "survival_predictions",
)


def add_performance(
    tables: Tables,
    benchmarks: Sequence[Benchmark],
    designs: Mapping[str, Design],
    checks: Mapping[str, DataCheck],
) -> None:
    """Add the tables of AUCs, and the tests between methods."""
    experiment, shared = tables.experiment, tables["shared_samples"]
    scheme, pairs = experiment.config.cv.scheme, experiment.comparisons
    unit_of = linked_sets(list(designs), zip(shared["dataset"], shared["other_dataset"], strict=True))
    rows: list[dict[str, Any]] = []
    parts = defaultdict(list)
    folds: dict[str, dict[str, pd.DataFrame]] = {dataset: {} for dataset in designs}
    for result in benchmarks:
        key, samples = {"dataset": result.dataset, "method": result.method}, designs[result.dataset].samples
        samples = samples.assign(group=designs[result.dataset].patients)
        rows.append(key | {"status": result.status, "unit": unit_of[result.dataset]})
        if result.status != OK:
            continue
        by_part = metrics.fold_aucs(result.predictions)
        own, best = metrics.combine_parts(by_part, experiment.methods[result.method].protocol)
        folds[result.dataset][result.method] = own
        counted = result.predictions[result.predictions["part"] == best] if best else result.predictions
        rows[-1] |= auc_estimate(own, scheme, mean_group_size(samples["label"], samples["group"]))
        rows[-1] |= metrics.decision_metrics(counted)
        rows[-1] |= {"n_features": result.n_features, "n_rules": result.n_rules, "best_part": best}
        errors = hanley_mcneil_error(*by_part[["auc", "n_positive", "n_negative"]].to_numpy(dtype=float).T)
        found = {"predictions": result.predictions, "fold_auc": by_part.assign(se_hanley_mcneil=errors)}
        for name, table in (
            *found.items(),
            *_details(counted, result.censored, designs[result.dataset], checks[result.dataset], scheme),
        ):
            parts[name].append(table.assign(**key))

    tables.add_rows("auc", rows)
    aucs = tables["auc"]
    n_methods = aucs.groupby("dataset")["p_chance"].transform("count")
    aucs["p_chance_adjusted"] = (aucs["p_chance"] * n_methods).clip(upper=1)
    for name in _BY_RUN:
        tables.add(name, *parts[name])
    tables.add("summary", method_means(aucs))
    tables.add("significance", across_datasets(aucs, pairs))
    for name, design in designs.items():
        means = {method: own["auc"].mean() for method, own in folds[name].items()}
        predictions = {result.method: result.predictions for result in benchmarks if result.dataset == name}
        parts["added_value"].append(
            added_value(experiment.methods, means, predictions, design.patients).assign(dataset=name)
        )
    tables.add("added_value", *parts["added_value"])
    optimistic = aucs[aucs["optimistic"]].groupby("dataset")["method"].agg(set)
    tables.add(
        "within_dataset",
        *(within_dataset(name, folds[name], pairs, scheme, optimistic.get(name, set())) for name in designs),
    )
    tables.add_rows(
        "timings",
        (
            {"dataset": b.dataset, "method": b.method, "cpu_seconds": round(b.cpu_seconds, 4)}
            for b in benchmarks
        ),
    )


def _details(
    predictions: pd.DataFrame, censored: pd.DataFrame, design: Design, check: DataCheck, scheme: str
) -> Iterator[tuple[str, pd.DataFrame]]:
    samples = design.samples.assign(group=design.patients)
    if design.follow_up is not None:
        horizon = check.record["horizon"]
        follow_up = with_weights(design.follow_up, horizon)
        everyone = pd.concat([predictions, censored[censored["part"].isin(predictions["part"])]])
        yield from survival_tables(everyone, follow_up, horizon, check.covariates)
        predictions = predictions.join(follow_up["weight"], on="sample")
    curve = {"false_positive_rate": RATES.round(2), "sensitivity": mean_curve(predictions).round(4)}
    yield "roc", pd.DataFrame(curve)
    yield "diagnostics", diagnostics(predictions, samples["group"])
    yield "confusion", confusion_matrix(predictions, samples["group"])
    yield "calibration", calibration_curve(predictions, samples["group"])
    yield "decision_curve", decision_curve(predictions).round(4)
    if samples["label"].nunique() > 2:
        yield "class_recall", class_recalls(predictions, samples["group"])
        yield "class_pairs", pair_aucs(predictions, scheme, samples["group"])
