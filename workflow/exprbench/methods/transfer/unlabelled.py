"""A score for a cohort without labels, learnt from the sources alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from exprbench.methods.description import Description
from exprbench.methods.scorers.linear import LinearScorer
from exprbench.methods.source import Source
from exprbench.methods.transfer.ridge import emphasised
from exprbench.methods.transfer.sources import align_source
from exprbench.stats.scaling import reciprocal, spread


def learn_from_sources(
    sources: Sequence[Source], cohort: pd.DataFrame, signature_genes: int = 500
) -> tuple[LinearScorer, Description]:
    """Return a scorer for the columns of `cohort` (log values, samples by gene symbols), and its weights.

    The sources' labels are 0 and 1, and a high score speaks for 1. The cohort's mean score is 0.
    """
    X = cohort.to_numpy(dtype=np.float64)
    aligned = [align_source(s, cohort.columns.to_numpy(), np.arange(2), signature_genes) for s in sources]
    sizes = np.array([source.credible_size for source in aligned])
    weights = emphasised(sizes @ [source.effects for source in aligned]) * reciprocal(spread(X))
    used, intercept = np.flatnonzero(weights), -float(X.mean(axis=0) @ weights)
    by_gene = dict(zip(cohort.columns[used], weights[used].tolist(), strict=True))
    shares = {source.name: float(size / sizes.sum()) for source, size in zip(sources, sizes, strict=True)}
    description = Description(tuple(by_gene), by_gene, intercept, source_weights=shares)
    return LinearScorer(used, weights[used], intercept), description
