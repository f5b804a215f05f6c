"""AUCs, ROC curves, and the tests between methods."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from exprbench.errors import OK
from exprbench.prose import marked, p_text
from exprbench.report.figures import Figures, Picture
from exprbench.report.html_tables import Cell, Columns, Matrix, Table, auc_cell, tint
from exprbench.report.plots import performance
from exprbench.summary.comparisons import FEWEST_UNITS, both_ways
from exprbench.summary.summarise import Summary
from exprbench.summary.tables import ALPHA
from exprbench.tables import where

_MEAN = "Mean AUC"  # no dataset has a space in its name
_LARGEST_MATRIX = 24


def _auc_grid(summary: Summary) -> Matrix:
    leaders = summary.tables["signal"].query("finding == 'signal'").set_index("dataset")["leader"]
    cells = {
        (row.method, row.dataset): auc_cell(
            row, row.optimistic, strong=leaders.get(row.dataset) == row.method
        )
        for row in summary.tables["auc"].itertuples()
    }
    for row in summary.tables["summary"].itertuples():
        partial = (
            (f"{row.n_datasets} of {len(summary.tables.targets)}",)
            if row.n_datasets < len(summary.tables.targets)
            else ()
        )
        cells[row.method, _MEAN] = Cell(marked(f"{row.mean_auc:.2f}", row.optimistic), row.mean_auc, partial)
    columns = [_MEAN, *summary.tables.targets] if len(summary.tables.targets) > 1 else summary.tables.targets
    return Matrix("Method", summary.tables.methods, columns, cells, "tables/auc.tsv")


def _matrix(summary: Summary, tests: pd.DataFrame, file: str) -> Matrix | None:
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
    methods = [method for method in summary.tables.methods if method in {pair[0] for pair in cells}]
    return (
        Matrix("Row minus column", methods, methods, cells, file)
        if 2 < len(methods) <= _LARGEST_MATRIX
        else None
    )


def _within(summary: Summary, name: str) -> dict[str, Any]:
    tests, file = summary.tables["within_dataset"], "tables/within_dataset.tsv"
    tests = tests[tests["dataset"] == name]
    columns: Columns = {
        "method_a": "Method",
        "method_b": "Against",
        "difference": ("AUC difference", "+.3f"),
        "ci_low": ("95% from", "+.3f"),
        "ci_high": ("to", "+.3f"),
        "p_bh": ("Adjusted p", "p"),
    }
    matrix = None if summary.experiment.config.comparisons is not None else _matrix(summary, tests, file)
    return {
        "matrix": matrix,
        "pairs": Table(tests.sort_values("p"), columns, 0 if matrix else 40, file),
        "n_significant": (tests["p_bh"] <= ALPHA).sum(),
    }


def _classes(summary: Summary, name: str) -> dict[str, Matrix]:
    """With more than two classes, show each class and each pair by method."""
    recalls = where(summary.tables["class_recall"], dataset=name).rename(columns={"class": "label"})
    by_class = {
        (f"{row.label} ({row.n})", row.method): Cell(
            marked(f"{row.recall:.0%}", row.optimistic), row.recall, colour=tint(row.recall)
        )
        for row in recalls.itertuples()
    }
    by_pair = {
        (f"{row.class_a} and {row.class_b}", row.method): auc_cell(row, row.optimistic)
        for row in where(summary.tables["class_pairs"], dataset=name).itertuples()
    }
    methods = [method for method in summary.tables.methods if method in set(recalls["method"])]
    return {
        "recalls": Matrix.of("Class", by_class, methods, "tables/class_recall.tsv"),
        "class_pairs": Matrix.of("Classes", by_pair, methods, "tables/class_pairs.tsv"),
    }


def _dataset(summary: Summary, figures: Figures, name: str, curves: pd.DataFrame) -> dict[str, Any]:
    aucs = summary.tables.fitted[summary.tables.fitted["dataset"] == name]
    figure = performance.intervals_and_curves(name, aucs, curves[curves["dataset"] == name])
    caption = f"{name}: each method's AUC, and the mean of its folds' ROC curves. Dotted lines mark chance."
    if len(summary.checks[name].classes) > 2:
        caption += " Both are means over the classes, each against the rest."
    columns: Columns = {
        "method": "Method",
        "auc": ("AUC", ".2f"),
        "ci_low": ("95% from", ".2f"),
        "ci_high": ("to", ".2f"),
        "accuracy": ("Accuracy", ".0%"),
        "balanced_accuracy": ("Balanced accuracy", ".0%"),
        "mcc": ("MCC", ".2f"),
        "abstention_rate": ("Abstains", ".0%"),
        "n_features": ("Genes or probes", ",.0f"),
    }
    ordered = aucs.sort_values(["optimistic", "auc"], ascending=[True, False])
    return (
        _within(summary, name)
        | _classes(summary, name)
        | {
            "name": name,
            "picture": figures.add(f"roc/{name}", figure, caption, aucs["optimistic"].any()),
            "metrics": Table(ordered, columns, file="tables/auc.tsv"),
        }
    )


def _datasets_used(names: Sequence[str], targets: Sequence[str]) -> str:
    missing = [name for name in targets if name not in names]
    if not missing:
        return f"all {len(targets)}"
    return f"all but {', '.join(missing)}" if len(missing) < len(names) else ", ".join(names)


def _across(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    tests, file = summary.tables["significance"], "tables/significance.tsv"
    tests = tests[tests["n"] > 0]
    if len(summary.tables.targets) < 2 or tests.empty:
        return None
    used = tests["datasets"].map(lambda names: _datasets_used(names.split(), summary.tables.targets))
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
    units = summary.tables.fitted.groupby("unit")["dataset"].unique()
    return {
        "n_units": tests["n"].max(),
        "too_few": tests["n"].max() < FEWEST_UNITS,
        "merged": [names for names in units if len(names) > 1],
        "matrix": _matrix(summary, tests, file),
        "pairs": Table(tests.assign(datasets=used).sort_values("p"), columns, 300, file),
        "ranks": _ranks(summary, figures, tests),
    }


def _ranks(summary: Summary, figures: Figures, tests: pd.DataFrame) -> Picture | None:
    means = summary.tables["summary"].dropna(subset="mean_rank")
    if len(means) < 3 or means["n_ranked"].max() < 2:
        return None
    apart = both_ways(tests[tests["p_bh"] <= ALPHA])
    figure = performance.critical_difference(
        means, set(zip(apart["method_a"], apart["method_b"], strict=True))
    )
    caption = (
        f"Critical-difference diagram: mean ranks over the {means['n_ranked'].max()} independent datasets "
        "on which all have a result. A bar joins methods that no adjusted Wilcoxon test told apart."
    )
    return figures.add("critical_difference", figure, caption, means["optimistic"].any())


def _costs(summary: Summary, figures: Figures) -> Picture | None:
    counts = summary.tables.fitted["method"].value_counts()
    complete = summary.tables.fitted[
        summary.tables.fitted["method"].map(counts) == summary.tables.fitted["dataset"].nunique()
    ]
    if complete["method"].nunique() < 2:
        return None
    means = complete.merge(summary.tables["timings"]).groupby("method")[["n_features", "cpu_seconds"]].mean()
    means = summary.tables["summary"].merge(means.reset_index())
    caption = (
        "Mean AUC against model size, and against the time that cross-validation took. Up and to the left is "
        "better." + " Methods that lack a result on some dataset are left out." * (len(means) < len(counts))
    )
    return figures.add("size_and_time", performance.costs(means), caption, means["optimistic"].any())


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    curves = summary.tables["roc"]
    if summary.tables.fitted.empty:
        return None
    aucs, heat_map = summary.tables["auc"], None
    if len(summary.tables.targets) > 1:
        figure = performance.heat_map(summary.tables.fitted, summary.tables.methods, summary.tables.targets)
        caption = "Cross-validated AUC of each method on each dataset."
        heat_map = figures.add("auc_heat_map", figure, caption, summary.tables.fitted["optimistic"].any())
    statuses: Columns = {"dataset": "Dataset", "method": "Method", "status": "Why there is no result"}
    with_results = [name for name in summary.tables.targets if name in set(summary.tables.fitted["dataset"])]
    return {
        "aucs": _auc_grid(summary) if len(summary.tables.targets) > 1 else None,
        "heat_map": heat_map,
        "statuses": Table(aucs[aucs["status"] != OK], statuses),
        "datasets": [_dataset(summary, figures, name, curves) for name in with_results],
        "across": _across(summary, figures),
        "costs": _costs(summary, figures),
        "fewest_units": FEWEST_UNITS,
    }
