"""The optional analyses that put a result to the test."""

from typing import Any

import pandas as pd

from exprbench.errors import OK
from exprbench.prose import MISSING, marked
from exprbench.report.figures import Figures
from exprbench.report.html_tables import Cell, Columns, Matrix, Table, auc_cell
from exprbench.report.plots import analyses as plots
from exprbench.summary.shuffles import BEST
from exprbench.summary.summarise import Summary
from exprbench.summary.tables import ALPHA

_MOST_SAMPLES = 100
_CURVES = {
    "learning_curve": (
        "train_per_class",
        "Training samples per class",
        "AUC on the same test folds, with fewer labelled samples to train on.",
    ),
    "panel_size": ("n_genes", "Genes offered", "AUC on the same folds, with only the best genes of each training fold."),
}
_SHUFFLED: Columns = {
    "method": "Method",
    "auc": ("Real AUC", ".2f"),
    "null_mean": ("Shuffled AUC", ".2f"),
    "null_low": ("95% from", ".2f"),
    "null_high": ("to", ".2f"),
    "p_permutation": ("p", "p"),
    "p_against_best": ("p against the best", "p"),
    "reason": "Why there is no result",
}
_APPLIED: Columns = {
    "method": "Method",
    "auc": ("AUC", ".2f"),
    "ci_low": ("95% from", ".2f"),
    "ci_high": ("to", ".2f"),
    "accuracy": ("Accuracy", ".0%"),
    "majority_accuracy": ("Always the commonest class", ".0%"),
    "n_scored": ("Samples scored", ",.0f"),
    "n_shared_samples": ("Also in training", ",.0f"),
    "n_genes": ("Genes", ",.0f"),
    "normalisation": "Normalised by",
    "reason": "Why there is no result",
}


def _with_reason(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(reason=table["status"].replace(OK, ""))


def _reasons(table: pd.DataFrame) -> Table:
    counts = table[table["status"] != OK].groupby("status", as_index=False).size()
    return Table(counts, {"status": "Why some results are missing", "size": ("Results", ",d")})


def _shuffled(summary: Summary, figures: Figures) -> dict[str, Any]:
    tests = _with_reason(summary.tables["shuffled_labels"])
    best, picture = tests[tests["method"] == BEST], None
    if len(best):
        nulls = summary.tables["shuffled_aucs"].merge(summary.tables.fitted[["dataset", "method"]])
        caption = "The best method's AUC on the real labels, against the best method's AUC in each shuffle."
        picture = figures.add(
            "shuffled_labels", plots.shuffles(best, nulls), caption, best["optimistic"].any()
        )
    shuffles = summary.experiment.config.shuffled_labels.shuffles
    return {
        "shuffles": shuffles,
        "too_few": 1 / (shuffles + 1) > ALPHA,
        "picture": picture,
        "tables": {
            name: Table(
                rows.sort_values("auc", ascending=False),
                _SHUFFLED,
                file="tables/shuffled_labels.tsv",
                hide_empty=True,
            )
            for name, rows in tests.groupby("dataset", sort=False)
        },
    }


def _cross_study(summary: Summary) -> dict[str, Any]:
    table = _with_reason(summary.tables["cross_study"])
    cells = {
        (f"{row.train} → {row.dataset}", row.method): auc_cell(row, row.optimistic)
        for row in table.itertuples()
    }
    pairs, methods = dict.fromkeys(key[0] for key in cells), set(table["method"])
    columns = [method for method in summary.tables.methods if method in methods]
    return {
        "grid": Matrix("Trained → tested", list(pairs), columns, cells, "tables/cross_study.tsv"),
        "reasons": _reasons(table),
    }


def _curve(summary: Summary, figures: Figures, name: str) -> dict[str, Any] | None:
    if name not in summary.experiment.config.analyses:
        return None
    column, label, caption = _CURVES[name]
    table = _with_reason(summary.tables[name])
    drawn, picture = table[table["status"] == OK], None
    if len(drawn):
        figure = plots.size_curves(drawn, summary.tables.methods, column, label)
        picture = figures.add(name, figure, caption, drawn["optimistic"].any())
    return {"picture": picture, "reasons": _reasons(table)}


def _calls(scores: pd.DataFrame, optimistic: set[str]) -> Matrix:
    """Samples by methods: the predicted class, and the score where one class is scored."""
    samples = list(scores["sample"].unique()[:_MOST_SAMPLES])
    cells = {}
    for (sample, method), rows in scores[scores["sample"].isin(samples)].groupby(["sample", "method"]):
        # A method with a model for each source has several rows, which may disagree.
        call = " / ".join(filter(None, rows["predicted"].unique()))
        score = rows["score"].mean() if rows["positive"].nunique() == 1 else float("nan")
        if pd.notna(score):
            lines = list(filter(None, [call, f"{score:+.3g}"]))
            cells[sample, method] = Cell(marked(lines[0], method in optimistic), score, tuple(lines[1:]))
        else:
            text = marked(call, method in optimistic) if call else MISSING
            cells[sample, method] = Cell(text, hint=rows["status"].iloc[0])
    return Matrix("Sample", samples, list(scores["method"].unique()), cells, "tables/applied.tsv")


def _applied(summary: Summary) -> list[dict[str, Any]]:
    scores, cohorts = summary.tables["applied"], []
    for (train, name), rows in _with_reason(summary.tables["applied_summary"]).groupby(
        ["train", "dataset"], sort=False
    ):
        own = scores[(scores["train"] == train) & (scores["dataset"] == name)]
        cohorts.append(
            {
                "title": f"New cohort: {name}, scored by models of {train}",
                "summary": Table(rows, _APPLIED, file="tables/applied_summary.tsv", hide_empty=True),
                "notes": list(filter(None, rows["note"].unique())),
                "positive": list(filter(None, own["positive"].unique())),
                "n_samples": own["sample"].nunique(),
                "calls": _calls(own, set(rows.loc[rows["optimistic"], "method"])),
            }
        )
    return cohorts


def build(summary: Summary, figures: Figures) -> dict[str, Any]:
    wanted = summary.experiment.config.analyses
    return {
        "shuffled": _shuffled(summary, figures) if "shuffled_labels" in wanted else None,
        "cross_study": _cross_study(summary) if "cross_study" in wanted else None,
        "learning_curve": _curve(summary, figures, "learning_curve"),
        "panel_size": _curve(summary, figures, "panel_size"),
        "applied": _applied(summary) if summary.experiment.applied else [],
    }
