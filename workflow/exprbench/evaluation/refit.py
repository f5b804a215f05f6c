"""Describe a model fitted on all labelled samples, in the dataset's own units."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from scipy.stats import hypergeom

from exprbench.evaluation.fitting import Fit
from exprbench.evaluation.task import Task
from exprbench.methods.description import Condition, Rule

_MOST_WEIGHTS = 100


def _in_data_units(condition: Condition, fit: Fit) -> Condition:
    column = fit.scaling.columns.get_loc(condition.feature)
    centre, unit = fit.scaling.centre[column], fit.scaling.unit[column]
    low, high, *knots = (float(centre + unit * x) for x in (condition.low, condition.high, *condition.knots))
    return replace(condition, low=low, high=high, knots=tuple(knots))


def _rule_records(rules: tuple[Rule, ...], fit: Fit, task: Task) -> list[dict[str, Any]]:
    """Add each rule's class name, its coverage, and the one-sided p of Fisher's exact test."""
    if not rules:
        return []
    values, is_positive = fit.scaling.apply(task.X.to_numpy()).to_numpy(), task.y == fit.positive
    name = task.classes[fit.positive]
    names = (task.classes[0] if len(task.classes) == 2 else f"not {name}", name)
    records = []
    for rule in dict.fromkeys(rules):
        matched = np.ones(len(values), dtype=bool)
        for condition in rule.conditions:
            column = values[:, fit.scaling.columns.get_loc(condition.feature)]
            matched &= (condition.low <= column) & (column < condition.high)
        in_class = is_positive == bool(rule.label)
        records.append(
            {
                **asdict(replace(rule, conditions=tuple(_in_data_units(c, fit) for c in rule.conditions))),
                "class": names[rule.label],
                "covered": int(matched.sum()),
                "correct": int((matched & in_class).sum()),
                "class_size": int(in_class.sum()),
            }
        )
    correct, size, covered = (
        np.array([r[key] for r in records]) for key in ("correct", "class_size", "covered")
    )
    tails = np.where(covered > 0, hypergeom.sf(correct - 1, len(values), size, covered), 1.0)
    return [record | {"p_fisher": p} for record, p in zip(records, tails.tolist(), strict=True)]


def describe_fit(fit: Fit, task: Task) -> dict[str, Any]:
    """Return the model as plain data. Of a linear score's weights, the most influential are kept."""
    model = fit.estimator.describe()
    features = np.array(list(model.weights), dtype=object)
    columns = fit.scaling.columns.get_indexer(features)
    weights = np.fromiter(model.weights.values(), float) / fit.scaling.unit[columns]
    influence = np.abs(weights) * task.X.to_numpy()[:, columns].std(axis=0)
    strongest = np.argsort(-influence, kind="stable")[:_MOST_WEIGHTS]
    return {
        "positive": task.classes[fit.positive],
        "part": fit.part,
        "n_features": len(model.features),
        "rules": _rule_records(model.rules, fit, task),
        "weights": dict(zip(features[strongest], weights[strongest].tolist(), strict=True)),
        "intercept": float(model.intercept - weights @ fit.scaling.centre[columns]),
        "source_weights": {name: float(weight) for name, weight in model.source_weights.items()},
        "settings": {
            name: value if isinstance(value, str) else float(value) for name, value in model.settings.items()
        },
        "terms": {term: float(error) for term, error in model.terms.items()},
    }
