"""The datasets that the run had to do without."""

from typing import Any

from exprbench.report.figures import Figures
from exprbench.report.html_tables import Columns, Table
from exprbench.summary.summarise import Summary

_COLUMNS: Columns = {"dataset": "Dataset", "stand_in": "Stand-in", "reason": "Why"}


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    stand_ins = summary.experiment.config.stand_ins
    table = summary.tables["unavailable"]
    if table.empty:
        return None
    return {
        "table": Table(table, _COLUMNS, file="tables/unavailable.tsv", hide_empty=True),
        "stand_ins": stand_ins,
    }
