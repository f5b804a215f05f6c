"""How the models do on other cohorts."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from exprbench.prose import marked
from exprbench.report.figures import BLUE, GREY, label_rows, label_width, new_figure

_MOST_ACROSS = 3


def forest(external: pd.DataFrame, cross_validated: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """One training dataset: a panel for each method, with its AUC in its own folds and on each cohort."""
    labels = ["Cross-validation"] * bool(len(cross_validated)) + list(external["dataset"].unique())
    place = {name: at for at, name in enumerate(labels)}
    across, down = min(len(methods), _MOST_ACROSS), -(-len(methods) // _MOST_ACROSS)
    width, height = max(5, label_width(labels) + 2.5 * across), 0.4 + down * (0.6 + 0.22 * len(labels))
    figure, panels = new_figure(width, height, down, across, sharey=True, squeeze=False)
    lowest = min(0.45, pd.concat([external["ci_low"], cross_validated["ci_low"]]).min() - 0.03)
    for axes, method in zip(panels.flat, methods, strict=False):
        own, new = (table[table["method"] == method] for table in (cross_validated, external))
        axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
        for rows, at, colour in ((own, [0] * len(own), GREY), (new, new["dataset"].map(place), BLUE)):
            axes.hlines(at, rows["ci_low"], rows["ci_high"], colors=colour)
            axes.scatter(rows["auc"], at, color=colour, marker="s", zorder=3, clip_on=False)
        axes.set(xlim=(max(lowest, 0), 1), title=marked(method, new["optimistic"].any()))
        label_rows(axes, labels)
    for axes in panels.flat[len(methods) - across : len(methods)]:
        axes.set_xlabel("AUC and 95% interval")
    for axes in panels.flat[len(methods) :]:
        axes.remove()
    return figure
