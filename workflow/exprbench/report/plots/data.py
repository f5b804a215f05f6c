"""What the samples look like."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exprbench.report.figures import BLUE, GREY, PALETTE, new_figure

_LONGEST_LABEL, _MOST_IN_LEGEND = 24, 38


def _distributions(axes: Any, percentiles: Sequence[Sequence[float]], title: str) -> None:
    values = np.array(percentiles, dtype=float).T
    edges = np.arange(len(percentiles) + 1) + 0.5
    for low, high, alpha in ((0, 4, 0.2), (1, 3, 0.35)):
        axes.stairs(
            values[high], edges, baseline=values[low], fill=True, color=BLUE, alpha=alpha, linewidth=0
        )
    axes.stairs(values[2], edges, baseline=None, color=BLUE)
    axes.set(title=title, xlabel="Sample", xlim=edges[[0, -1]])
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    axes.use_sticky_edges = False


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[:11]}…{label[-12:]}"


def _components(axes: Any, pca: pd.DataFrame, column: str, levels: Sequence[str], title: str) -> None:
    # Shape tells the levels apart in grey print too.
    groups = [
        (name, pca[column] == name, colour, marker)
        for name, colour, marker in zip(levels, cycle(PALETTE), cycle("o^sDvP"))
    ]
    groups.append((f"no {column}", ~pca[column].isin(levels), GREY, "x"))
    handles, size = [], 4 if len(pca) < 300 else 2.5
    for name, members, colour, marker in groups:
        if members.any():
            look = {"color": colour, "markersize": size, "alpha": 0.8, "label": _shortened(name)}
            handles += axes.plot(pca.loc[members, "pc1"], pca.loc[members, "pc2"], marker, **look)
    labels = [handle.get_label() for handle in handles]
    if len(labels) <= _MOST_IN_LEGEND:
        axes.legend(
            handles,
            labels,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            handletextpad=0,
            ncols=1 + len(labels) // 13,
        )
    x, y = (f"PC{n} ({pca[f'pc{n}_variance'].iloc[0]:.0%} of variance)" for n in (1, 2))
    axes.set(title=title, xlabel=x, ylabel=y, xticks=[], yticks=[])


def samples_overview(quantiles: Mapping[str, Any], pca: pd.DataFrame, classes: Sequence[str]) -> Figure:
    figure, (before, after, scatter) = new_figure(9.6, 2.9, 1, 3, width_ratios=(1, 1, 1.25))
    _distributions(before, quantiles["before"], "Before normalisation")
    _distributions(after, quantiles["after"], "After")
    before.set_ylabel("Log expression")
    after.sharey(before)
    before.autoscale(axis="y")
    _components(scatter, pca, "label", classes, "Principal components")
    return figure


def components_by_batch(pca: pd.DataFrame, field: str) -> Figure:
    figure, axes = new_figure(5.6, 2.9)
    _components(axes, pca, "batch", sorted(pca["batch"].dropna().unique()), _shortened(field))
    return figure
