"""Outcomes over time, with the censored patients counted."""

from typing import Any

from exprbench.report.figures import Figures
from exprbench.report.plots.survival import kaplan_meier_curves
from exprbench.report.sections.diagnostics import estimate_matrix
from exprbench.summary.summarise import Summary
from exprbench.tables import where

_METRICS = {
    "c_index": ("C-index", ".2f"),
    "weighted_auc": ("AUC at the horizon", ".2f"),
    "hazard_ratio": ("Hazard ratio", ".2f"),
    "adjusted_hazard_ratio": ("Allowing for covariates", ".2f"),
}


def _dataset(summary: Summary, figures: Figures, name: str) -> dict[str, Any]:
    tables = summary.tables
    ranked = where(tables.fitted, dataset=name).sort_values(["optimistic", "auc"], ascending=[True, False])
    rows = ranked[["dataset", "method"]].merge(tables["survival"])
    leader = where(tables["signal"], dataset=name)["leader"].iloc[0] or rows["method"].iloc[0]
    shown = where(rows, method=leader).iloc[0]
    curves = where(tables["kaplan_meier"], dataset=name, method=leader)
    figure = kaplan_meier_curves(curves, shown["horizon"], summary.checks[name].record["time_unit"])
    caption = (
        f"{name}: Kaplan-Meier curves by the call of {leader} in cross-validation, with 95% intervals. "
        "The dotted line is the horizon."
    )
    known = {metric: style for metric, style in _METRICS.items() if rows[metric].notna().any()}
    return {
        "name": name,
        "counts": shown,
        "metrics": estimate_matrix(rows, known, "tables/survival.tsv"),
        "picture": figures.add(f"kaplan_meier/{name}", figure, caption, shown["optimistic"]),
    }


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    names = [name for name in summary.tables.targets if name in set(summary.tables["survival"]["dataset"])]
    return {"datasets": [_dataset(summary, figures, name) for name in names]} if names else None
