"""Gains from other studies, shuffled labels and learning curves."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from exprbench.prose import marked
from exprbench.report.figures import BLUE, GREY, PALE, PALETTE, label_rows, label_width, new_figure
from exprbench.summary.tables import ALPHA

_PANELS_ACROSS = 4


def _panels(
    count: int, width: float, height: float, margin: float, **shared: Any
) -> tuple[Figure, list[Any]]:
    across, down = min(count, _PANELS_ACROSS), ceil(count / _PANELS_ACROSS)
    figure, grid = new_figure(
        margin + width * across, 0.3 + height * down, down, across, squeeze=False, **shared
    )
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def gains(table: pd.DataFrame) -> Figure:
    """A panel for each method of transfer_gain.tsv, and a row for each target."""
    targets, groups = list(table["dataset"].unique()), table.groupby(["method", "baseline"], sort=False)
    optimistic = table.groupby("dataset")["optimistic"].all()
    labels = [marked(name, optimistic[name]) for name in targets]
    margin = label_width(labels) + (2 if groups.ngroups == 1 else 0.3)
    figure, panels = _panels(groups.ngroups, 2.2, 0.8 + 0.2 * len(targets), margin, sharey=True)
    reach = 1.05 * max(table[["gain", "ci_low", "ci_high"]].abs().max().max(), 0.05)
    for axes, ((method, baseline), rows) in zip(panels, groups, strict=True):
        at = rows["dataset"].map(targets.index)
        axes.axvline(0, color=GREY, linestyle=":", linewidth=1)
        axes.hlines(at, rows["ci_low"].astype(float), rows["ci_high"].astype(float), color=BLUE, linewidth=1)
        fill = np.where(rows["p_bh"] <= ALPHA, BLUE, "white")
        axes.scatter(rows["gain"], at, facecolors=fill, edgecolors=BLUE, zorder=3)
        title = f"{marked(method, rows['optimistic'].all())}\nagainst {baseline}"
        axes.set(title=title, xlim=(-reach, reach), xlabel="Gain in AUC")
        axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
        label_rows(axes, labels)
    return figure


def shuffles(best: pd.DataFrame, nulls: pd.DataFrame) -> Figure:
    """Each dataset's `best` AUC, against the best AUC in each shuffle."""
    labels = list(map(marked, best["dataset"], best["optimistic"]))
    figure, axes = new_figure(5.5 + label_width(labels), 1.2 + 0.26 * len(best))
    tops = nulls[nulls["dataset"].isin(best["dataset"])].groupby(["dataset", "shuffle"])["auc"].max().dropna()
    rows = tops.index.get_level_values("dataset").map(list(best["dataset"]).index)
    axes.plot(tops, rows, "|", color=GREY, markersize=9, label="Shuffled labels")
    axes.plot(best["auc"], range(len(best)), "o", color=BLUE, markersize=6, label="Real labels")
    axes.set_xlabel("AUC of the best method")
    label_rows(axes, labels)
    figure.legend(loc="outside upper right", ncols=2)
    return figure


def size_curves(curves: pd.DataFrame, methods: Sequence[str], column: str, label: str) -> Figure:
    """AUC against `column`, in a panel for each dataset. Only the first `methods` are coloured."""
    groups = curves.groupby("dataset", sort=False)
    optimistic = curves.groupby("method")["optimistic"].all()
    colours = dict(zip((method for method in methods if method in optimistic), PALETTE[:6], strict=False))
    width, height = (4.2, 2.8) if groups.ngroups < 3 else (2.2, 2)
    figure, panels = _panels(groups.ngroups, width, height, 1 + label_width(list(colours)), sharey=True)
    for axes, (name, own) in zip(panels, groups, strict=True):
        axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
        for method, rows in own.groupby("method"):
            look = {"color": colours.get(method, PALE), "zorder": 2 + (method in colours)}
            axes.plot(rows[column], rows["auc"], marker="o", markersize=2.5, linewidth=1.1, **look)
        sizes = own[column].unique()
        axes.set(title=marked(name, own["optimistic"].all()), xscale="log", xlabel=label)
        axes.set_xticks(sizes, map(str, sizes))
        axes.minorticks_off()
    for axes in panels[::_PANELS_ACROSS]:
        axes.set_ylabel("AUC")
    entries = [(marked(method, optimistic[method]), colour) for method, colour in colours.items()]
    entries += [("others", PALE)] * (len(optimistic) > len(colours))
    handles = [Line2D([], [], color=colour, label=label) for label, colour in entries]
    figure.legend(handles=handles, loc="outside right upper")
    return figure
