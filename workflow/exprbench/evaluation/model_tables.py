"""The models refitted on whole datasets, as tables that a person can read."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from exprbench.data.dataset import Dataset
from exprbench.evaluation.result import Result
from exprbench.methods.description import Condition, Rule

_KEY = ["dataset", "method", "positive", "part"]
_RULES = (
    "number rule class certainty covered correct class_size coverage p_fisher sources source_genes modules"
)
_MODULES = "dataset method positive module theme silhouette n_terms n_genes source_genes terms"


def condition_text(condition: Condition, gene: str) -> str:
    low, high = f"{condition.low:.5g}", f"{condition.high:.5g}"
    if condition.level:
        return f"{gene} is {condition.level} (knots {', '.join(f'{knot:.5g}' for knot in condition.knots)})"
    if math.isinf(condition.low):
        return f"{gene} has any value" if math.isinf(condition.high) else f"{gene} < {high}"
    if math.isinf(condition.high):
        return f"{gene} >= {low}"
    return f"{gene} = {low}" if low == high else f"{low} <= {gene} < {high}"


def _rule_rows(model: Mapping[str, Any], gene_of: Callable[[str], str]) -> Iterator[dict[str, Any]]:
    for number, record in enumerate(model["rules"], 1):
        rule = Rule.from_dict(record)
        conditions = " AND ".join(condition_text(item, gene_of(item.feature)) for item in rule.conditions)
        origins = {
            f"{field}s": ", ".join(
                dict.fromkeys(filter(None, (getattr(item, field) for item in rule.origins)))
            )
            for field in ("source", "source_gene", "module")
        }
        text = f"IF {conditions} THEN {record['class']}" if conditions else f"ALWAYS {record['class']}"
        yield (
            record
            | origins
            | {"number": number, "rule": text, "coverage": record["correct"] / record["class_size"]}
        )


def model_tables(results: Sequence[Result], datasets: Mapping[str, Dataset]) -> dict[str, pd.DataFrame]:
    """Return the tables by name. Probes are shown as their genes."""
    symbols = {name: dataset.features["symbol"].dropna().to_dict() for name, dataset in datasets.items()}
    rules, weights, sources, models, frequency = [], [], [], [], []
    for result in results:

        def gene_of(feature: str, dataset: str = result.dataset) -> str:
            return symbols[dataset].get(feature, feature)

        for model in result.models:
            key = dict(
                zip(_KEY, (result.dataset, result.method, model["positive"], model["part"]), strict=True)
            )
            rules += [row | key for row in _rule_rows(model, gene_of)]
            weights += [
                (*key.values(), name, gene_of(name), value) for name, value in model["weights"].items()
            ]
            sources += [(*key.values(), name, value) for name, value in model["source_weights"].items()]
            settings = "; ".join(
                f"{name} = {value if isinstance(value, str) else format(value, '.4g')}"
                for name, value in model["settings"].items()
            )
            intercept = model["intercept"] if model["weights"] else math.nan
            terms = "; ".join(model["terms"])
            models.append(
                (*key.values(), model["n_features"], len(model["rules"]), intercept, settings, terms)
            )
        frequency += [
            (result.dataset, result.method, name, gene_of(name), share)
            for name, share in result.frequency.items()
        ]
    return {
        "models": pd.DataFrame(
            models, columns=[*_KEY, "n_features", "n_rules", "intercept", "settings", "terms"]
        ),
        "rules": pd.DataFrame(rules, columns=_KEY + _RULES.split()),
        "weights": pd.DataFrame(weights, columns=[*_KEY, "feature", "gene", "weight"]),
        "source_weights": pd.DataFrame(sources, columns=[*_KEY, "source", "weight"]),
        "gene_frequency": pd.DataFrame(
            frequency, columns=["dataset", "method", "feature", "gene", "frequency"]
        ),
    }


def module_table(
    modules: Mapping[tuple[str, str], Mapping[str, Any]], datasets: Mapping[str, Dataset]
) -> pd.DataFrame:
    """Return a row per module, given the stored modules of each (dataset, method)."""
    rows = [
        (
            dataset,
            method,
            datasets[dataset].classes[int(positive)],
            *(module[key] for key in ("name", "theme", "silhouette")),
            *(len(module[key]) for key in ("terms", "genes")),
            *(" ".join(module[key]) for key in ("source_genes", "terms")),
        )
        for (dataset, method), by_positive in modules.items()
        for positive, found in by_positive.items()
        for module in found
    ]
    return pd.DataFrame(rows, columns=_MODULES.split())
