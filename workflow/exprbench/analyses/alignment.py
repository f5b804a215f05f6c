"""Bring another cohort onto a training dataset's genes and scale, without looking at a label."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.data.dataset import Dataset, standardise
from exprbench.data.quantiles import average_ranks
from exprbench.errors import CannotFit

FEWEST_FOR_COHORT = 10
# New samples this much further from the training mean than training samples are carry a platform effect.
_FURTHEST_ALIKE = 1.3


class Aligned(NamedTuple):
    """Samples by shared genes, on one scale."""

    training: pd.DataFrame
    cohort: pd.DataFrame
    normalisation: str  # "sample" or "cohort"


def _cohort_genes(training: Dataset, cohort: Dataset) -> pd.DataFrame:
    """On the same platform, read each gene from the probe that the training data chose."""
    by_mean = training.probes.mean().sort_values(ascending=False, kind="stable").index
    symbols = training.features["symbol"].loc[by_mean].drop_duplicates()
    symbols = symbols[symbols.isin(training.genes.columns) & symbols.index.isin(cohort.probes.columns)]
    chosen = (training.probes[symbols.index].to_numpy() == training.genes[symbols].to_numpy()).all(axis=0)
    if chosen.sum() < training.genes.shape[1] / 2:
        return cohort.genes
    return cohort.probes[symbols.index[chosen]].set_axis(symbols[chosen].to_numpy(), axis=1)


def _by_sample(values: pd.DataFrame, training: pd.DataFrame, record: dict) -> pd.DataFrame:
    """Normalise each sample on its own against the training data, in the way that those were."""
    if record["quantile_normalised"]:
        reference = np.sort(training.to_numpy(), axis=1).mean(axis=0)
        rows = [np.interp(average_ranks(row), np.arange(len(row)), reference) for row in values.to_numpy()]
        return pd.DataFrame(np.array(rows), index=values.index, columns=values.columns)
    if record["values"] == "counts":
        return values.sub(np.median(values.to_numpy() - training.to_numpy().mean(axis=0), axis=1), axis=0)
    return values


def _excess_distance(training: Floats, cohort: Floats) -> float:
    """Return the cohort's typical distance from the training mean, over the most that is ordinary."""
    centre, n = training.mean(axis=0), len(training)
    own = np.linalg.norm(training - centre, axis=1) * n / (n - 1)  # as if each were left out
    ordinary = max(_FURTHEST_ALIKE * np.median(own), np.quantile(own, 0.975))
    return float(np.median(np.linalg.norm(cohort - centre, axis=1)) / ordinary)


def align(training: Dataset, cohort: Dataset, normalisation: str = "auto") -> Aligned:
    """Return both on their shared genes.

    "sample" treats each sample alone, so it is right for one sample or one class, but cannot remove a
    platform's effect on each gene. "cohort" can, by matching each gene's mean and deviation, but that also
    removes any difference in class mix. "auto" takes the first where the cohort looks like the training data.
    """
    new = _cohort_genes(training, cohort)
    shared = training.genes.columns.intersection(new.columns, sort=False)
    if len(shared) < 2:
        raise CannotFit(f"{cohort.name} and {training.name} have no genes in common")
    old, new = training.genes[shared], new[shared]
    if normalisation != "cohort":
        alone = Aligned(
            _by_sample(old, old, training.record), _by_sample(new, old, training.record), "sample"
        )
        if (
            normalisation == "sample"
            or _excess_distance(alone.training.to_numpy(), alone.cohort.to_numpy()) <= 1
        ):
            return alone
    if len(new) < FEWEST_FOR_COHORT:
        cause = (
            ""
            if normalisation == "cohort"
            else f"it differs from {training.name} as another platform would, and "
        )
        raise CannotFit(
            f"refused: {cause}removing a platform's effect takes at least {FEWEST_FOR_COHORT} samples, "
            f"not {len(new)}"
        )
    return Aligned(old, standardise(new) * old.std() + old.mean(), "cohort")
