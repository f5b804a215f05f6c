"""Single genes against the classes."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from exprbench.report.figures import BLUE, ORANGE, PALE, PALETTE, new_figure
from exprbench.summary.tables import ALPHA

_NAMED, _PER_ROW = 8, 6


def volcano(tests: pd.DataFrame) -> Figure:
    """Draw one class's rows of genes.tsv, which stand by rising p."""
    figure, axes = new_figure(5.4, 3.8)
    change, height = tests["log2_fold_change"], -np.log10(tests["p"].clip(lower=1e-300))
    found = tests["fdr"] <= ALPHA
    for genes, colour in ((~found, PALE), (found & (change < 0), BLUE), (found & (change > 0), ORANGE)):
        # As pixels, or 20,000 points would swell the page.
        axes.plot(change[genes], height[genes], ".", color=colour, markersize=3, rasterized=True)
    taken: list[tuple[bool, float]] = []
    for gene, x, y in zip(tests["gene"][found].head(_NAMED), change, height, strict=False):
        if all(side != (x > 0) or abs(y - other) > height.max() / 25 for side, other in taken):
            axes.annotate(gene, (x, y), (3, 0), textcoords="offset points", va="center", fontsize=7)
            taken.append((x > 0, y))
    axes.set(xlabel=f"Log2 fold change, {tests['positive'].iloc[0]} over the rest", ylabel="-log10 p")
    return figure


def box_plots(values: pd.DataFrame, labels: pd.Series, classes: Sequence[str]) -> Figure:
    n_rows, n_columns = math.ceil(values.shape[1] / _PER_ROW), min(values.shape[1], _PER_ROW)
    figure, grid = new_figure(1.3 * n_columns + 1.5, 1.8 * n_rows, n_rows, n_columns, squeeze=False)
    for axes in grid.flat[values.shape[1] :]:
        axes.remove()
    for axes, (gene, column) in zip(grid.flat, values.items(), strict=False):
        by_class = [column[labels == name] for name in classes]
        look = {"medianprops": {"color": "black"}, "flierprops": {"markersize": 2}, "widths": 0.7}
        boxes = axes.boxplot(by_class, patch_artist=True, **look)["boxes"]
        for box, colour in zip(boxes, cycle(PALETTE)):
            box.set(facecolor=colour, alpha=0.7)
        axes.set(title=gene, xticks=[])
    figure.supylabel("Log expression", fontsize=8.5)
    figure.legend(boxes, classes, loc="outside right upper")
    return figure
