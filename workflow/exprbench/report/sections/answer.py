"""The verdict, on the page and as verdict.txt."""

from typing import Any

import pandas as pd

from exprbench.report.figures import Figures
from exprbench.report.paragraph import settings_of
from exprbench.report.run import Run
from exprbench.report.verdict import decide
from exprbench.report.views import Columns, Table

_METHODS = {"method": "Method", "title": "Name", "settings": "Changed settings"}


def build(run: Run, figures: Figures) -> dict[str, Any]:
    verdict = decide(run)
    (run.folder / "verdict.txt").write_text(verdict.text(), encoding="utf-8")
    columns: Columns = {
        "dataset": "Dataset",
        "family": "Family",
        "signal": "Signal",
        "leader": "Leading method",
        "auc": ("AUC", ".2f"),
        "interval": "95% interval",
        "p": ("p against chance", "p"),
        "ahead_of": "Methods it clearly beats",
    }
    methods = pd.DataFrame(
        [(v.id, v.entry.title, settings_of(v)) for v in run.experiment.methods.values()],
        columns=list(_METHODS),
    )
    return {
        "verdict": verdict,
        "datasets": Table(verdict.datasets, columns, hide_empty=True),
        "methods": Table(methods, _METHODS, hide_empty=True),
    }
