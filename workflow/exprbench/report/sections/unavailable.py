"""The datasets that the run had to do without."""

from typing import Any

import pandas as pd

from exprbench.report.figures import Figures
from exprbench.report.run import Run
from exprbench.report.views import Columns, Table

_COLUMNS: Columns = {"dataset": "Dataset", "stand_in": "Stand-in", "reason": "Why"}


def build(run: Run, figures: Figures) -> dict[str, Any] | None:
    stand_ins = run.config["stand_ins"]
    rows = [(name, stand_ins.get(name, ""), reason) for name, reason in run.experiment.unavailable.items()]
    table = run.write("unavailable", pd.DataFrame(rows, columns=list(_COLUMNS)))
    if table.empty:
        return None
    return {
        "table": Table(table, _COLUMNS, file="tables/unavailable.tsv", hide_empty=True),
        "stand_ins": stand_ins,
    }
