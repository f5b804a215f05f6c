"""Calibration and decision curves."""

from collections.abc import Sequence
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from exprbench.prose import marked
from exprbench.report.figures import GREY, PALETTE, new_figure


def calibration_and_decisions(bins: pd.DataFrame, benefits: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """Draw rows of calibration.tsv and decision_curve.tsv: a curve per method, or per class of one method."""
    figure, (left, right) = new_figure(7.6, 3.4, 1, 2)
    by = "positive" if bins["positive"].nunique() > 1 else "method"
    names = (
        list(bins[by].unique()) if by == "positive" else [name for name in methods if name in set(bins[by])]
    )
    left.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
    lines, labels = [], []
    for name, colour in zip(names, cycle(PALETTE)):
        points, curve = bins[bins[by] == name], benefits[benefits[by] == name]
        left.plot(points["probability"], points["observed"], "o-", color=colour, clip_on=False)
        left.vlines(points["probability"], points["ci_low"], points["ci_high"], color=colour, alpha=0.3)
        lines += right.plot(curve["threshold"], curve["net_benefit"], color=colour)
        labels.append(marked(name, points["optimistic"].any()))
    if by == "method":
        lines += right.plot(curve["threshold"], curve["treat_all"], color=GREY, linestyle="--", linewidth=1)
        labels.append("Act on all")
    lines.append(right.axhline(0, color=GREY, linestyle=":", linewidth=1))
    top = 1.1 * max(benefits[["net_benefit", "treat_all"]].max().max(), 0.05)
    left.set(
        xlim=(0, 1), ylim=(0, 1), xlabel="Predicted probability", ylabel="Observed share", title="Calibration"
    )
    right.set(xlim=(0, 1), ylim=(-top / 4, top), xlabel="Threshold probability", ylabel="Net benefit")
    right.set_title("Decision curve")
    right.legend(lines, [*labels, "Act on none"], loc="upper left", bbox_to_anchor=(1, 1))
    return figure
