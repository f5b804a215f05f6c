"""The last steps of normalising: the filters that a config may ask for, and probes to genes."""

import numpy as np
import pandas as pd

from exprbench.arrays import Floats
from exprbench.config.normalisation import NormaliseSettings
from exprbench.data.work import Work
from exprbench.errors import InputError


def filter_features(work: Work, steps: NormaliseSettings) -> None:
    def as_supplied() -> Floats:
        facts = work.record.facts
        return np.exp2(work.values) - (facts["values"] in ("tpm", "fpkm")) if facts["logged"] else work.values

    def remaining(share: float) -> int:
        return int(round(work.values.shape[1] * (1 - share), 6))

    if share := steps.drop_low_mean:
        work.keep_highest(as_supplied().mean(axis=0), remaining(share), f"in the lowest {share:.0%} by mean")
    if (steps.drop_low_cv or steps.top_variance) and len(work.values) < 2:
        raise InputError("a single sample cannot be filtered by variation.")
    if share := steps.drop_low_cv:
        supplied = as_supplied()
        variation = supplied.std(axis=0, ddof=1) / np.maximum(np.abs(supplied.mean(axis=0)), 1e-12)
        work.keep_highest(
            variation, remaining(share), f"in the lowest {share:.0%} by coefficient of variation"
        )
    if count := steps.top_variance:
        work.keep_highest(work.values.var(axis=0), count, f"not among the {count:,} most variable")


def collapse(work: Work, how: str) -> tuple[pd.DataFrame, pd.Series]:
    """Return a column per gene, in order of appearance, and the column that each probe gives."""
    genes = work.features["gene"]
    if how == "none" or genes.isna().all():
        genes = work.features.index.to_series()
    work.record.remove("gene", genes.index[genes.isna()].tolist(), "no single gene")
    codes, names = pd.factorize(genes)
    order = np.lexsort((np.argsort(work.by_id()), -work.means().round(9), codes))
    order = order[codes[order] >= 0]
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    if len(starts) == len(codes):
        values = work.values
    elif how == "mean":
        sums = np.add.reduceat(work.values.take(order, axis=1), starts, axis=1)
        values = sums / np.diff(starts, append=len(order))
    else:
        values = work.values.take(order[starts], axis=1)
        genes = genes.where(np.isin(np.arange(len(genes)), order[starts]))
    if len(starts) < len(order):
        rule = "their mean" if how == "mean" else "the one with the highest mean"
        work.record.step(f"Reduced {len(order):,} features to {len(starts):,} genes, by {rule}.")
    return pd.DataFrame(
        values, index=work.samples, columns=pd.Index(names, name="feature"), copy=False
    ), genes
