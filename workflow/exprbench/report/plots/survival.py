"""Kaplan-Meier curves."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from exprbench.report.figures import BLUE, GREY, ORANGE, new_figure

_GROUPS = {"low": ("Called negative", BLUE), "high": ("Called positive", ORANGE)}


def kaplan_meier_curves(curves: pd.DataFrame, horizon: float, unit: str | None) -> Figure:
    """Draw one method's rows of kaplan_meier.tsv."""
    figure, axes = new_figure(5.2, 3.2)
    for group, rows in curves.groupby("risk_group"):
        name, colour = _GROUPS[str(group)]
        time = np.append(0, rows["time"])
        share, low, high = (np.append(1, rows[column]) for column in ("event_free", "ci_low", "ci_high"))
        axes.step(time, share, where="post", color=colour, label=f"{name} (n = {rows['n_at_risk'].max()})")
        axes.fill_between(time, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
    axes.axvline(horizon, color=GREY, linestyle=":", linewidth=1)
    axes.set(
        xlim=0, ylim=(0, 1.02), xlabel=f"Time ({unit})" if unit else "Time", ylabel="Share free of the event"
    )
    axes.legend(loc="lower left")
    return figure
