"""A score for a cohort without labels, learnt from the sources alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from exprbench.errors import CannotFit
from exprbench.methods.description import Description
from exprbench.methods.scorers.linear import LinearScorer
from exprbench.methods.source import Source
from exprbench.methods.transfer.scores import pooled_discriminant
from exprbench.methods.transfer.sources import Reading, convene
from exprbench.methods.transfer.studies import as_target


def learn_from_sources(
    sources: Sequence[Source], cohort: pd.DataFrame, signature_genes: int = 500
) -> tuple[LinearScorer, Description]:
    """Return a scorer for the columns of `cohort` (log values, samples by gene symbols), and its weights.

    The sources' labels are 0 and 1, and a high score speaks for 1. In the cohort, the scores have a mean
    of 0 and a spread of 1. The setting `trust` is the probability that the sources hold any signal.
    """
    X = cohort.to_numpy(dtype=np.float64)
    target = as_target(X, np.zeros(len(X), dtype=np.int64))
    panel = convene(sources, cohort.columns.to_numpy(), np.arange(2))
    # Without labels nothing could confirm a reversal, so sources that all fail are taken as labelled.
    counts = panel.counts(panel.records.clip(0)) if (panel.records > 0).any() else panel.sizes
    weights = pooled_discriminant(target, panel.sources, counts, signature_genes) * target.scale
    if not weights.any():
        raise CannotFit("scoring without labels needs a source, and samples that differ in its genes")
    used, intercept = np.flatnonzero(weights), -float(X.mean(axis=0) @ weights)
    by_gene = dict(zip(cohort.columns[used], weights[used].tolist(), strict=True))
    shares, settings = panel.shares([Reading(1.0, counts)], target.size), {"trust": panel.credibility()}
    description = Description(tuple(by_gene), by_gene, intercept, source_weights=shares, settings=settings)
    return LinearScorer(used, weights[used], intercept), description
