"""Pool the sources with a training set, so that any method can learn from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Floats, Ints
from exprbench.methods.source import Source
from exprbench.stats.combat import Adjustment, combat


class Merged(NamedTuple):
    """The training samples, then those of each source."""

    values: Floats
    labels: Ints
    groups: Ints
    adjustment: Adjustment  # of the target, which its test samples get too


def _z_scores(batches: Sequence[Floats]) -> list[Adjustment]:
    spreads = (batch.std(axis=0, ddof=1) for batch in batches)
    return [
        Adjustment(batch.mean(axis=0), np.where(spread > 1e-12, spread, np.inf))
        for batch, spread in zip(batches, spreads, strict=True)
    ]


def merge(how: str, X: Floats, y: Ints, groups: Ints, genes: pd.Index, sources: Sequence[Source]) -> Merged:
    """Remove each study's effect by "combat" or "zscore". Every source must measure the `genes` of `X`."""
    frames = (source.log_values for source in sources)
    batches = [X, *(frame.to_numpy()[:, frame.columns.get_indexer(genes)] for frame in frames)]
    adjustments = combat(batches) if how == "combat" else _z_scores(batches)
    values = np.vstack([found.apply(batch) for found, batch in zip(adjustments, batches, strict=True)])
    labels = np.concatenate([y, *(np.asarray(source.labels) for source in sources)])
    added = groups.max() + 1 + np.arange(len(labels) - len(y))
    return Merged(values, labels, np.concatenate([groups, added]), adjustments[0])
