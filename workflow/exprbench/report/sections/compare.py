"""AUCs, ROC curves, and the tests between methods."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from exprbench.evaluation.result import OK
from exprbench.report.evidence import FEWEST_UNITS, both_ways
from exprbench.report.figures import Figures, Picture
from exprbench.report.plots import performance
from exprbench.report.roc import roc_table
from exprbench.report.run import ALPHA, Run
from exprbench.report.views import Cell, Columns, Grid, Table, auc_cell, tint
from exprbench.report.words import marked, p_text

_MEAN = "Mean AUC"  # no dataset has a space in its name
_LARGEST_MATRIX = 24
_LEAVE_ONE_OUT = {
    "honest": " With one sample of each class in a fold, the mean curve is flat, at the height of the AUC.",
    "published": " The published protocol pools the scores of all left-out samples into one curve.",
}


def _auc_grid(run: Run) -> Grid:
    cells = {
        (row.method, row.dataset): auc_cell(
            row, row.optimistic, strong=row.p_chance_adjusted <= ALPHA and not row.optimistic
        )
        for row in run.table("auc").itertuples()
    }
    for row in run.table("summary").itertuples():
        partial = (f"{row.n_datasets} of {len(run.targets)}",) if row.n_datasets < len(run.targets) else ()
        cells[row.method, _MEAN] = Cell(marked(f"{row.mean_auc:.2f}", row.optimistic), row.mean_auc, partial)
    columns = [_MEAN, *run.targets] if len(run.targets) > 1 else run.targets
    return Grid("Method", run.methods, columns, cells, "tables/auc.tsv")


def _matrix(run: Run, tests: pd.DataFrame, file: str) -> Grid | None:
    """Show row less column, coloured where significant. Tests across datasets add their counts."""
    cells = {}
    for row in both_ways(tests).itertuples():
        if across := hasattr(row, "wins"):
            difference, direction = row.mean_difference, row.rank_biserial
            hint = f"rank-biserial correlation {row.rank_biserial:+.2f}, n = {row.n}"
        else:
            difference = direction = row.difference
            hint = f"95% interval {row.ci_low:+.2f} to {row.ci_high:+.2f}"
        below = (f"p {p_text(row.p_bh)}", *([f"{row.wins}/{row.ties}/{row.losses}"] if across else []))
        clear = row.p_bh <= ALPHA
        colour = tint(0.45 if direction > 0 else -0.45) if clear else ""
        text = marked(f"{difference:+z.2f}", row.optimistic)
        cells[row.method_a, row.method_b] = Cell(text, difference, below, hint, colour, clear)
    methods = [method for method in run.methods if method in {pair[0] for pair in cells}]
    return (
        Grid("Row minus column", methods, methods, cells, file)
        if 2 < len(methods) <= _LARGEST_MATRIX
        else None
    )


def _within(run: Run, name: str) -> dict[str, Any]:
    tests, file = run.table("within_dataset"), "tables/within_dataset.tsv"
    tests = tests[tests["dataset"] == name]
    columns: Columns = {
        "method_a": "Method",
        "method_b": "Against",
        "difference": ("AUC difference", "+.3f"),
        "ci_low": ("95% from", "+.3f"),
        "ci_high": ("to", "+.3f"),
        "p_bh": ("Adjusted p", "p"),
    }
    matrix = None if "comparisons" in run.config else _matrix(run, tests, file)
    return {
        "matrix": matrix,
        "pairs": Table(tests.sort_values("p"), columns, 0 if matrix else 40, file),
        "n_significant": (tests["p_bh"] <= ALPHA).sum(),
    }


def _dataset(run: Run, figures: Figures, name: str, curves: pd.DataFrame) -> dict[str, Any]:
    aucs = run.fitted[run.fitted["dataset"] == name]
    figure = performance.intervals_and_curves(name, aucs, curves[curves["dataset"] == name])
    caption = f"{name}: each method's AUC, and the mean of its folds' ROC curves. Dotted lines mark chance."
    if len(run.dataset(name).classes) > 2:
        caption += " Both are means over the classes, each against the rest."
    if run.config["cv"]["scheme"] == "loo":
        protocols = {run.experiment.methods[method].protocol for method in aucs["method"]}
        caption += "".join(_LEAVE_ONE_OUT[protocol] for protocol in sorted(protocols))
    columns: Columns = {
        "method": "Method",
        "auc": ("AUC", ".2f"),
        "ci_low": ("95% from", ".2f"),
        "ci_high": ("to", ".2f"),
        "p_chance_adjusted": ("p against chance", "p"),
        "accuracy": ("Accuracy", ".0%"),
        "balanced_accuracy": ("Balanced accuracy", ".0%"),
        "mcc": ("MCC", ".2f"),
        "abstention_rate": ("Abstains", ".0%"),
        "n_features": ("Genes or probes", ",.0f"),
    }
    ordered = aucs.sort_values(["optimistic", "auc"], ascending=[True, False])
    return _within(run, name) | {
        "name": name,
        "picture": figures.add(f"roc/{name}", figure, caption, aucs["optimistic"].any()),
        "metrics": Table(ordered, columns, file="tables/auc.tsv"),
    }


def _datasets_used(names: Sequence[str], targets: Sequence[str]) -> str:
    missing = [name for name in targets if name not in names]
    if not missing:
        return f"all {len(targets)}"
    return f"all but {', '.join(missing)}" if len(missing) < len(names) else ", ".join(names)


def _across(run: Run, figures: Figures) -> dict[str, Any] | None:
    tests, file = run.table("significance"), "tables/significance.tsv"
    tests = tests[tests["n"] > 0]
    if len(run.targets) < 2 or tests.empty:
        return None
    used = tests["datasets"].map(lambda names: _datasets_used(names.split(), run.targets))
    columns: Columns = {
        "method_a": "Method",
        "method_b": "Against",
        "mean_difference": ("AUC difference", "+.3f"),
        "rank_biserial": ("Rank-biserial", "+.2f"),
        **{count: (count.title(), "d") for count in ("wins", "ties", "losses")},
        "p": ("p", "p"),
        "p_bh": ("Adjusted p", "p"),
        "datasets": "Datasets used",
    }
    units = run.fitted.groupby("unit")["dataset"].unique()
    return {
        "n_units": tests["n"].max(),
        "too_few": tests["n"].max() < FEWEST_UNITS,
        "merged": [names for names in units if len(names) > 1],
        "matrix": _matrix(run, tests, file),
        "pairs": Table(tests.assign(datasets=used).sort_values("p"), columns, 300, file),
        "ranks": _ranks(run, figures, tests),
    }


def _ranks(run: Run, figures: Figures, tests: pd.DataFrame) -> Picture | None:
    summary = run.table("summary").dropna(subset="mean_rank")
    if len(summary) < 3 or summary["n_ranked"].max() < 2:
        return None
    apart = both_ways(tests[tests["p_bh"] <= ALPHA])
    figure = performance.critical_difference(
        summary, set(zip(apart["method_a"], apart["method_b"], strict=True))
    )
    caption = (
        f"Critical-difference diagram: mean ranks over the {summary['n_ranked'].max()} independent datasets "
        "on which all have a figure. A bar joins methods that no adjusted Wilcoxon test told apart."
    )
    return figures.add("critical_difference", figure, caption, summary["optimistic"].any())


def _costs(run: Run, figures: Figures) -> Picture | None:
    counts = run.fitted["method"].value_counts()
    complete = run.fitted[run.fitted["method"].map(counts) == run.fitted["dataset"].nunique()]
    if complete["method"].nunique() < 2:
        return None
    means = complete.merge(run.table("timings")).groupby("method")[["n_features", "cpu_seconds"]].mean()
    means = run.table("summary").merge(means.reset_index())
    caption = (
        "Mean AUC against model size, and against the time that cross-validation took. Up and to the left is "
        "better." + " Methods that lack a figure on some dataset are left out." * (len(means) < len(counts))
    )
    return figures.add("size_and_time", performance.costs(means), caption, means["optimistic"].any())


def build(run: Run, figures: Figures) -> dict[str, Any] | None:
    curves = run.write("roc", roc_table(run.table("predictions"), run.fitted))
    if run.fitted.empty:
        return None
    aucs, heat_map = run.table("auc"), None
    if len(run.targets) > 1:
        figure = performance.heat_map(run.fitted, run.methods, run.targets)
        caption = "Cross-validated AUC of each method on each dataset."
        heat_map = figures.add("auc_heat_map", figure, caption, run.fitted["optimistic"].any())
    statuses = {"dataset": "Dataset", "method": "Method", "status": "Why there is no figure"}
    with_figures = [name for name in run.targets if name in set(run.fitted["dataset"])]
    return {
        "aucs": _auc_grid(run) if len(run.targets) > 1 else None,
        "heat_map": heat_map,
        "statuses": Table(aucs[aucs["status"] != OK], statuses),
        "datasets": [_dataset(run, figures, name, curves) for name in with_figures],
        "across": _across(run, figures),
        "costs": _costs(run, figures),
        "fewest_units": FEWEST_UNITS,
    }
