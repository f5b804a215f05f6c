"""How far to believe each source, and what the sources together say about the target's genes."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from exprbench.arrays import Bools, Floats, Ints
from exprbench.methods.source import Source
from exprbench.methods.transfer.ridge import ZScored, correlation, emphasised, z_scored
from exprbench.stats.folds import stratified_folds

# Strengths of priors, each in samples.
_AGREEMENT_PRIOR = 10  # that a source predicts the target as well as it predicts itself
_SCEPTICISM = 25  # that a gene has no effect

_CHANCE_Z = 2.0  # a source whose skill is within this many standard errors of 0 is ignored
_REVERSAL_Z = 1.0  # sources that together disagree by more standard errors are taken to be reversed
_SOURCE_PENALTY = 10.0


class AlignedSource(NamedTuple):
    """A source on the target's genes. Nothing here depends on the target's samples."""

    study: ZScored
    measured: Bools
    effects: Floats
    skill: float  # cross-validated correlation of its signature with its own labels, at least 0
    n_independent: int  # samples of one group and class count once

    @property
    def credible_size(self) -> float:
        """Its size, shrunk as in James and Stein's estimator by how near its skill is to chance."""
        squared_z = self.skill**2 * self.n_independent
        size = self.study.size * (self.n_independent / len(self.study.y))
        return size * (1 - _CHANCE_Z**2 / max(squared_z, _CHANCE_Z**2))


class SourcePrior(NamedTuple):
    """What the sources give to one training set."""

    shares: Floats  # of each source; negative where it is used reversed; magnitudes sum to under 1
    effects: Floats  # pooled for each gene over the sources that measure it
    weights: Floats  # of the sources' joint score, which has unit spread in the target
    trust: float  # in that score, between 0 and 1


_aligned_sources: WeakKeyDictionary[Source, tuple[tuple[Any, ...], AlignedSource]] = WeakKeyDictionary()


def align_source(
    source: Source, genes: NDArray[np.object_], classes: NDArray[Any], max_genes: int
) -> AlignedSource:
    """Align a source with the target's genes, once for all folds."""
    key = (genes.tolist(), classes.tolist(), max_genes)
    if source not in _aligned_sources or _aligned_sources[source][0] != key:
        study, spread = z_scored(_values_of(source, genes), source.codes(classes))
        groups = source.group_codes()
        n_independent = len(study.y) if groups is None else len(np.unique(2 * groups + study.y))
        skill = _skill(study, groups, max_genes)
        _aligned_sources[source] = (
            key,
            AlignedSource(study, spread > 0, study.effects(), skill, n_independent),
        )
    return _aligned_sources[source][1]


def _values_of(source: Source, genes: NDArray[np.object_]) -> NDArray[np.float32]:
    columns = source.expression.columns
    if not columns.is_unique:
        raise ValueError(f"Source {source.name} has a repeated gene: {columns[columns.duplicated()][0]}.")
    values = source.expression.reindex(columns=genes, fill_value=0.0).to_numpy(dtype=np.float32)
    if not np.isfinite(values).all():
        raise ValueError(f"Source {source.name} has missing or infinite values. Impute or drop those genes.")
    return values


def _skill(study: ZScored, groups: Ints | None, max_genes: int) -> float:
    score = np.zeros(len(study.y))
    for train, test in stratified_folds(study.y, groups, 5, np.random.default_rng(0)):
        training = ZScored(study.z[train], study.y[train])
        weights = training.signature(training.effects(), max_genes)
        used = np.flatnonzero(weights)
        fitted = study.z[:, used] @ weights[used]
        score[test] = fitted[test] / (fitted[train].std() or 1.0)
    return max(correlation(score, study.y), 0.0)


def _evidence(target: ZScored, sources: Sequence[AlignedSource]) -> Floats:
    """Return the number of samples that each source counts for, negative if it is to be reversed."""
    n = len(target.y)
    observed = np.array([target.agreement(emphasised(source.effects)) for source in sources])
    skills = np.array([source.skill for source in sources])
    sizes = np.array([source.credible_size for source in sources])
    direction = -1 if sizes @ (np.sqrt(n) * observed + _REVERSAL_Z) < 0 else 1
    return sizes * (n * observed + _AGREEMENT_PRIOR * direction * skills) / (n + _AGREEMENT_PRIOR)


def pool_sources(
    target: ZScored, sources: Sequence[AlignedSource], quality: Floats, max_genes: int
) -> SourcePrior:
    """Weigh the sources by their agreement with the target, and pool their effects and their models."""
    evidence = _evidence(target, sources)
    effects, support, weights = np.zeros((3, len(quality)))
    for amount, source in zip(evidence, sources, strict=True):
        effects += amount * source.effects
        support += abs(amount) * source.measured
    effects /= support + _SCEPTICISM
    relevance = effects**2 * quality
    for amount, source in zip(evidence, sources, strict=True):
        if amount:
            model = source.study.ridge(relevance * source.measured, _SOURCE_PENALTY, max_genes)
            weights += amount * target.rescaled(model)
    weights = target.rescaled(weights)
    shares = evidence / (np.abs(evidence).sum() + _SCEPTICISM) + 0.0  # adding 0 turns -0.0 into 0.0
    return SourcePrior(
        shares, effects, weights, max(target.agreement(weights), 0.0) * float(np.abs(shares).sum())
    )
