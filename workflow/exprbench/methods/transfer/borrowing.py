"""How far to believe each source, and what the sources together say about the target's genes."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from exprbench.arrays import Bools, Floats, Ints
from exprbench.methods.source import Source
from exprbench.methods.transfer.ridge import Study, correlation, emphasised, standardised
from exprbench.stats.folds import stratified_folds

# Strengths of priors, each in samples.
_AGREEMENT_PRIOR = 10  # that a source predicts the target as well as it predicts itself
_SCEPTICISM = 25  # that a gene has no effect

_CHANCE_Z = 2.0  # a source whose skill is within this many standard errors of 0 is ignored
_REVERSAL_Z = 1.0  # sources that together disagree by more standard errors are taken to be reversed
_SOURCE_PENALTY = 10.0


class Lender(NamedTuple):
    """A source on the target's genes. Nothing here depends on the target's samples."""

    study: Study
    measured: Bools
    effects: Floats
    skill: float  # cross-validated correlation of its signature with its own labels, at least 0

    @property
    def credible_size(self) -> float:
        """Its size, shrunk as in James and Stein's estimator by how near its skill is to chance."""
        squared_z = self.skill**2 * len(self.study.y)
        return self.study.size * (1 - _CHANCE_Z**2 / max(squared_z, _CHANCE_Z**2))


class Loan(NamedTuple):
    """What the sources give to one training set."""

    shares: Floats  # of each source; negative where it is used reversed; magnitudes sum to under 1
    effects: Floats  # pooled for each gene over the sources that measure it
    weights: Floats  # of the sources' joint score, which has unit spread in the target
    trust: float  # in that score, between 0 and 1


_lenders: WeakKeyDictionary[Source, tuple[tuple[Any, ...], Lender]] = WeakKeyDictionary()


def as_lender(source: Source, genes: NDArray[np.object_], classes: NDArray[Any], max_genes: int) -> Lender:
    """Align a source with the target's genes, once for all folds."""
    key = (genes.tolist(), classes.tolist(), max_genes)
    if source not in _lenders or _lenders[source][0] != key:
        study, spread = standardised(_aligned(source, genes), source.codes(classes))
        _lenders[source] = (
            key,
            Lender(study, spread > 0, study.effects(), _skill(study, source.group_codes(), max_genes)),
        )
    return _lenders[source][1]


def _aligned(source: Source, genes: NDArray[np.object_]) -> NDArray[np.float32]:
    columns = source.expression.columns
    if not columns.is_unique:
        raise ValueError(f"Source {source.name} has a repeated gene: {columns[columns.duplicated()][0]}.")
    values = source.expression.reindex(columns=genes, fill_value=0.0).to_numpy(dtype=np.float32)
    if not np.isfinite(values).all():
        raise ValueError(f"Source {source.name} has missing or infinite values. Impute or drop those genes.")
    return values


def _skill(study: Study, groups: Ints | None, max_genes: int) -> float:
    score = np.zeros(len(study.y))
    for train, test in stratified_folds(study.y, groups, 5, np.random.default_rng(0)):
        part = Study(study.z[train], study.y[train])
        weights = part.signature(part.effects(), max_genes)
        used = np.flatnonzero(weights)
        fitted = study.z[:, used] @ weights[used]
        score[test] = fitted[test] / (fitted[train].std() or 1.0)
    return max(correlation(score, study.y), 0.0)


def _evidence(target: Study, lenders: Sequence[Lender]) -> Floats:
    """Return the number of samples that each source counts for, negative if it is to be reversed."""
    n = len(target.y)
    observed = np.array([target.agreement(emphasised(lender.effects)) for lender in lenders])
    skills = np.array([lender.skill for lender in lenders])
    sizes = np.array([lender.credible_size for lender in lenders])
    direction = -1 if sizes @ (np.sqrt(n) * observed + _REVERSAL_Z) < 0 else 1
    return sizes * (n * observed + _AGREEMENT_PRIOR * direction * skills) / (n + _AGREEMENT_PRIOR)


def borrow(target: Study, lenders: Sequence[Lender], quality: Floats, max_genes: int) -> Loan:
    """Weigh the sources by their agreement with the target, and pool their effects and their models."""
    evidence = _evidence(target, lenders)
    effects, support, weights = np.zeros((3, len(quality)))
    for amount, lender in zip(evidence, lenders, strict=True):
        effects += amount * lender.effects
        support += abs(amount) * lender.measured
    effects /= support + _SCEPTICISM
    relevance = effects**2 * quality
    for amount, lender in zip(evidence, lenders, strict=True):
        if amount:
            model = lender.study.ridge(relevance * lender.measured, _SOURCE_PENALTY, max_genes)
            weights += amount * target.to_unit(model)
    weights = target.to_unit(weights)
    shares = evidence / (np.abs(evidence).sum() + _SCEPTICISM) + 0.0  # adding 0 turns -0.0 into 0.0
    return Loan(shares, effects, weights, max(target.agreement(weights), 0.0) * float(np.abs(shares).sum()))
