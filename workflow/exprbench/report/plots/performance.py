"""How well the methods do."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from exprbench.prose import marked
from exprbench.report.figures import BLUE, GREY, PALE, PALETTE, label_rows, label_width, new_figure

N_COLOURED = 5


def names_of(rows: pd.DataFrame) -> list[str]:
    return list(map(marked, rows["method"], rows["optimistic"]))


def intervals_and_curves(name: str, aucs: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    """One dataset: each AUC with its interval, beside the ROC curves in the same colours."""
    aucs = aucs.sort_values(["optimistic", "auc"], ascending=[True, False])
    labels, rows = names_of(aucs), np.arange(len(aucs))
    colours = [*PALETTE[:N_COLOURED], *[GREY] * len(aucs)][: len(aucs)]
    figure, (left, right) = new_figure(7.2 + label_width(labels), max(3.4, 0.8 + 0.19 * len(aucs)), 1, 2)
    left.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    left.hlines(rows, aucs["ci_low"], aucs["ci_high"], colors=colours)
    left.scatter(aucs["auc"], rows, c=colours, zorder=3, clip_on=False)
    left.set(
        xlim=(max(min(0.45, aucs["ci_low"].min() - 0.03), 0), 1), xlabel="AUC and 95% interval", title=name
    )
    label_rows(left, labels)
    right.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
    lines = []
    for rank, method in enumerate(aucs["method"]):
        curve = curves[curves["method"] == method]
        look = {"color": colours[rank]} if rank < N_COLOURED else {"color": PALE, "linewidth": 0.8}
        x, y = [0, *curve["false_positive_rate"], 1], [0, *curve["sensitivity"], 1]
        lines += right.plot(x, y, zorder=2 + 1 / (rank + 1), clip_on=False, **look)
    right.legend(lines[:N_COLOURED], labels[:N_COLOURED], loc="lower right")
    right.set(xlim=(0, 1), ylim=(0, 1), xlabel="1 - specificity", ylabel="Sensitivity", title="ROC curves")
    right.set_box_aspect(1)
    return figure


def heat_map(fitted: pd.DataFrame, methods: Sequence[str], datasets: Sequence[str]) -> Figure:
    wide = fitted.pivot(index="method", columns="dataset", values="auc").reindex(
        index=methods, columns=datasets
    )
    size = (
        1.4 + label_width(methods) + 0.42 * len(datasets),
        1 + 0.7 * label_width(datasets) + 0.24 * len(methods),
    )
    figure, axes = new_figure(max(size[0], 4.8), max(size[1], 2))
    x, y = np.arange(len(datasets) + 1) - 0.5, np.arange(len(methods) + 1) - 0.5
    mesh = axes.pcolormesh(x, y, wide.to_numpy(float), cmap="Blues", vmin=0.5, vmax=1, edgecolor="white")
    for row in fitted.itertuples():
        place = datasets.index(row.dataset), methods.index(row.method)
        look = {"color": "white" if row.auc > 0.8 else "black", "fontsize": 7.5, "in_layout": False}
        axes.text(*place, marked(f"{row.auc:.2f}", row.optimistic), ha="center", va="center", **look)
    label_rows(axes, methods)
    axes.set_xticks(range(len(datasets)), datasets, rotation=40, ha="right", rotation_mode="anchor")
    axes.spines["bottom"].set_visible(False)
    figure.colorbar(mesh, label="AUC", extend="min", aspect=25).outline.set_visible(False)
    return figure


def cliques(methods: Sequence[str], apart: set[tuple[str, str]]) -> list[tuple[int, int]]:
    """Return the first and last position of each longest run of methods in which no pair is `apart`."""
    runs: list[tuple[int, int]] = []
    for first in range(len(methods)):
        last = first
        while last + 1 < len(methods) and not any(
            (m, methods[last + 1]) in apart for m in methods[first : last + 1]
        ):
            last += 1
        if last > max(first, runs[-1][1] if runs else 0):
            runs.append((first, last))
    return runs


def critical_difference(summary: pd.DataFrame, apart: set[tuple[str, str]]) -> Figure:
    summary = summary.sort_values("mean_rank")
    ranks, labels, n = summary["mean_rank"].to_numpy(), names_of(summary), len(summary)
    bars, half = cliques(list(summary["method"]), apart), (n + 1) // 2
    depth = 1 + 0.5 * len(bars)
    figure, axes = new_figure(6 + 2 * label_width(labels), 0.9 + 0.2 * (depth + half))
    for at, (rank, label) in enumerate(zip(ranks, labels, strict=True)):
        edge, level, side = (1, depth + at, -1) if at < half else (n, depth + n - 1 - at, 1)
        axes.plot([rank, rank, edge], [0, level, level], color=GREY, linewidth=0.8, clip_on=False)
        place = {"textcoords": "offset points", "ha": "left" if side > 0 else "right", "va": "center"}
        axes.annotate(f"{label} ({rank:.1f})", (edge, level), (4 * side, 0), **place)
    for at, (first, last) in enumerate(bars):
        axes.plot(ranks[[first, last]], [0.5 + 0.5 * at] * 2, color=BLUE, linewidth=3, clip_on=False)
    axes.set(xlim=(1, n), ylim=(depth + half, 0), yticks=[], xticks=range(1, n + 1, 1 + n // 25))
    axes.set_title("Mean rank (1 is best)", loc="center")
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure


def _label_points(axes: Any, x: pd.Series, y: pd.Series, labels: Sequence[str]) -> None:
    """Put each label at the nearest place where it covers no point and no earlier label."""
    axes.autoscale_view()
    points = axes.transData.transform(np.column_stack([x, y])) * 72 / axes.figure.dpi
    taken = [(left - 2, left + 2, middle) for left, middle in points]
    for (across, up), label, point in zip(points, labels, zip(x, y, strict=True), strict=True):
        width = 4.6 * len(label)
        places = [(dx, dy) for dy, dx in product((0, 8, -8, 16, -16, 24, -24), (5, -5 - width))]
        clashes = [
            sum(a < across + dx + width and across + dx < b and abs(up + dy - c) < 8 for a, b, c in taken)
            for dx, dy in places
        ]
        dx, dy = places[int(np.argmin(clashes))]
        taken.append((across + dx, across + dx + width, up + dy))
        line = {"arrowstyle": "-", "color": PALE, "shrinkA": 0, "relpos": (int(dx < 0), 0.5)} if dy else None
        look = {"fontsize": 7.5, "va": "center", "ha": "left" if dx > 0 else "right", "in_layout": False}
        axes.annotate(
            label, point, (5 * np.sign(dx), dy), textcoords="offset points", arrowprops=line, **look
        )


def costs(means: pd.DataFrame) -> Figure:
    """Each method's `mean_auc` against its `n_features` and `cpu_seconds`."""
    figure, panels = new_figure(8.6, 3.8, 1, 2, sharey=True)
    titles = {"n_features": "Genes or probes in the model", "cpu_seconds": "CPU seconds per dataset"}
    # A fixed margin keeps a trifling difference from filling the panel.
    panels[0].set_ylim(means["mean_auc"].min() - 0.04, min(means["mean_auc"].max() + 0.04, 1.01))
    for axes, (column, title), floor in zip(panels, titles.items(), (1, 0.001), strict=True):
        axes.scatter(means[column].clip(lower=floor), means["mean_auc"], color=BLUE, zorder=3)
        axes.set(xscale="log", xlabel=title, xmargin=0.22)
        axes.autoscale_view()
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, high / 20), max(high, low * 20))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        _label_points(axes, means[column].clip(lower=floor), means["mean_auc"], names_of(means))
    panels[0].set_ylabel("Mean AUC")
    return figure
