"""Cohorts that were ranked by other studies alone."""

from typing import Any

from exprbench.analyses.sources_alone import METHOD
from exprbench.errors import OK
from exprbench.report.figures import Figures
from exprbench.report.html_tables import Columns, Table
from exprbench.summary.summarise import Summary
from exprbench.tables import where

_MOST_SAMPLES = 100
_STUDIES: Columns = {
    "family": "Family",
    "dataset": "Left out",
    "auc": ("AUC", ".2f"),
    "ci_low": ("95% from", ".2f"),
    "ci_high": ("to", ".2f"),
    "reason": "Why there is no result",
}
_SCORES: Columns = {
    "dataset": "Cohort",
    "sample": "Sample",
    "score": ("Score", "+.2f"),
    "positive": "Higher means",
}


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    table = summary.tables["leave_one_study_out"]
    if table.empty:
        return None
    rows = table.assign(reason=table["status"].replace(OK, ""))
    scores = where(summary.tables["applied"], method=METHOD).sort_values(
        ["dataset", "score"], ascending=False
    )
    return {
        "studies": Table(
            rows[rows["auc"].notna() | (rows["reason"] != "")],
            _STUDIES,
            file="tables/leave_one_study_out.tsv",
            hide_empty=True,
        ),
        "scores": Table(scores, _SCORES, _MOST_SAMPLES, "tables/applied.tsv"),
    }
