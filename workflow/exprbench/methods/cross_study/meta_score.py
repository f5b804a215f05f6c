"""A signature from a random-effects meta-analysis of every gene."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from scipy.special import poch

from exprbench.arrays import Floats
from exprbench.methods.constraints import at_least
from exprbench.methods.cross_study.studies import AlignedSources, AlignedStudy, CrossStudyClassifier
from exprbench.methods.source import Source
from exprbench.stats.scaling import reciprocal
from exprbench.stats.selection import top_genes
from exprbench.stats.t_tests import class_moments

_LEAST_VARIANCE = 1e-3  # of z-scores within the classes, so that a gene constant in each has a finite effect


def hedges_g(study: AlignedStudy) -> tuple[Floats, Floats]:
    """Return each gene's standardised difference and its precision, which is 0 for an unmeasured gene."""
    moments = class_moments(study.z.astype(np.float64), study.y)
    sizes = np.array([len(np.unique(study.groups[study.y == label])) for label in (0, 1)])
    half_freedom = max(sizes.sum() - 2, 2) / 2
    unbiasing = poch(half_freedom - 0.5, 0.5) / np.sqrt(half_freedom)
    g = unbiasing * moments.difference / np.sqrt(np.maximum(moments.pooled_variance, _LEAST_VARIANCE))
    return g, study.z.any(axis=0) / ((1 / sizes).sum() + g**2 / (2 * sizes.sum()))


def random_effects(effects: Floats, precisions: Floats) -> tuple[Floats, Floats]:
    """Pool studies by genes as DerSimonian and Laird do. Return the effects and the studies' weights."""
    total = precisions.sum(axis=0)
    shares = precisions * reciprocal(total)
    cochran_q = (precisions * (effects - (shares * effects).sum(axis=0)) ** 2).sum(axis=0)
    excess = np.maximum(cochran_q - np.maximum((precisions > 0).sum(axis=0) - 1, 0), 0)
    between = excess * reciprocal(total * (1 - (shares**2).sum(axis=0)).round(12))
    weights = precisions / (1 + between * precisions)
    return (weights * effects).sum(axis=0) * reciprocal(weights.sum(axis=0)), weights


def _effects(studies: Sequence[AlignedStudy]) -> list[tuple[Floats, Floats]]:
    return [hedges_g(study) for study in studies]


class MetaScoreClassifier(CrossStudyClassifier):
    """MetaIntegrator's score (Haynes et al. 2017): the mean of rising genes less that of falling ones.

    `X` holds log values. The training set is one more study in the analysis, or the only one.

    Parameters
    ----------
    n_genes : genes kept, those whose pooled effects have the least p-values.
    sources : other studies of the same question, which may lack some genes.
    balanced : with unequal classes, move the boundary midway between them.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = CrossStudyClassifier._parameter_constraints | {
        "n_genes": [at_least(1)]
    }

    def __init__(
        self, n_genes: int = 50, sources: Sequence[Source] | None = None, balanced: bool = True
    ) -> None:
        self.n_genes = n_genes
        self.sources = sources
        self.balanced = balanced

    def _learn(self, target: AlignedStudy, sources: AlignedSources) -> tuple[Floats, Floats]:
        effects, precisions = np.stack([*sources.once(_effects), hedges_g(target)], axis=1)
        pooled, by_study = random_effects(effects, precisions)
        z = pooled * np.sqrt(by_study.sum(axis=0)) * (precisions[-1] > 0)
        genes, weights = top_genes(np.abs(z), self.n_genes), np.zeros(len(z))
        for sign in (1, -1):
            side = genes[sign * z[genes] > 0]
            weights[side] = sign / max(len(side), 1)
        return weights * target.spreads, by_study[:, genes].sum(axis=1)
