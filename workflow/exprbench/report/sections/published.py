"""Published figures beside their reruns, and the counts of positive and negative transfer."""

from typing import Any

import pandas as pd

from exprbench.prose import marked, p_text
from exprbench.report.figures import Figures
from exprbench.report.html_tables import Columns, Table
from exprbench.summary.published import NO_DATA, Rerun
from exprbench.summary.summarise import Summary

_METRICS = {
    "auc": ("AUC", ".3f"),
    "accuracy": ("Accuracy", ".3f"),
    "balanced_accuracy": ("Balanced accuracy", ".3f"),
    "mcc": ("MCC", ".3f"),
    "n_features": ("Genes", ",.1f"),
    "n_rules": ("Rules", ",.1f"),
    "se_hanley_mcneil": ("Standard error of the AUC", ".3f"),
    "p": ("p", "p"),
    "terms": ("Significant terms", ",.0f"),
    "genes": ("Genes selected", ",.0f"),
    "term_coverage": ("Share of known terms", ".2f"),
    "gene_coverage": ("Share of known genes", ".2f"),
    "signature_error": ("Error of the signature", ".2f"),
}
_RERUNS: Columns = {
    "method": "Method",
    "measure": "Measure",
    "published": "Published",
    "rerun_published": "Rerun as published",
    "rerun_honest": "Rerun honestly",
    "note": "Note",
}
_COUNTS: Columns = {
    "dataset": "Target",
    "positive": ("Better", ",d"),
    "equal": ("Equal", ",d"),
    "negative": ("Worse", ",d"),
    "mean_gain": ("Mean gain in AUC", "+.3f"),
    "best_part": "Best source or module",
}


def _shown(row: Any) -> dict[str, str]:
    title, spec = _METRICS[row.metric]
    if row.baseline and row.metric == "p":
        title = f"p against {row.baseline}"
    elif row.baseline:
        title, spec = f"{title}: % gain over {row.baseline}", "+z.1f"

    def text(number: Rerun) -> str:
        return number if isinstance(number, str) else p_text(number) if spec == "p" else format(number, spec)

    return {
        "method": row.method,
        "measure": title,
        "published": row.published or " ",  # blank, where an empty cell would show a dash
        "rerun_published": marked(text(row.rerun_published), row.optimistic),
        "rerun_honest": text(row.rerun_honest),
        "note": row.note,
    }


def _datasets(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "title": f"{name}, scored by models of {train}" if train else name,
            "ran": (rows["rerun_honest"] != NO_DATA).any(),
            "table": Table(pd.DataFrame(map(_shown, rows.itertuples())), _RERUNS, hide_empty=True),
        }
        for (name, train), rows in table.groupby(["dataset", "train"], sort=False)
    ]


def _counts(summary: Summary, table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "title": f"{method} against {baseline}",
            "totals": rows[["positive", "equal", "negative"]].sum().to_dict(),
            "table": Table(
                rows.assign(
                    optimistic=[
                        summary.experiment.is_optimistic(name, method)
                        or summary.experiment.is_optimistic(name, baseline)
                        for name in rows["dataset"]
                    ]
                ),
                _COUNTS,
                file="tables/transfer_counts.tsv",
                hide_empty=True,
            ),
        }
        for (method, baseline), rows in table.groupby(["method", "baseline"], sort=False)
    ]


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    table = summary.tables["published"]
    counts = summary.tables["transfer_counts"]
    if table.empty and counts.empty:
        return None
    return {
        "datasets": _datasets(table),
        "optimistic": table["optimistic"].any(),
        "counts": _counts(summary, counts),
    }
