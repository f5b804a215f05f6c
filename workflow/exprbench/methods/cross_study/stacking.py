"""One model for each study, combined by non-negative weights."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.optimize import nnls

from exprbench.arrays import Floats
from exprbench.methods.constraints import POSITIVE, Interval, at_least
from exprbench.methods.cross_study.screened import screened_weights
from exprbench.methods.cross_study.studies import AlignedSources, AlignedStudy, CrossStudyClassifier
from exprbench.methods.source import Source
from exprbench.stats.folds import stratified_folds

_INNER_FOLDS = 3


class _StudyModel(NamedTuple):
    weights: Floats
    held_out: Floats  # scores of the study's own samples; 0 if it is too small for folds


def _models(
    studies: Sequence[AlignedStudy], penalty: float, l1_ratio: float, n_genes: int, seed: int | None
) -> list[_StudyModel]:
    def fit(study: AlignedStudy) -> Floats:
        return screened_weights([study], penalty, l1_ratio, n_genes)

    models = []
    for study in studies:
        held_out = np.zeros(len(study.y))
        for train, test in stratified_folds(study.y, study.groups, _INNER_FOLDS, np.random.default_rng(seed)):
            score = study.take(test).score(fit(study.take(train)))
            held_out[test] = score - score.mean()
        models.append(_StudyModel(fit(study), held_out))
    return models


def _stack(studies: Sequence[AlignedStudy], models: Sequence[_StudyModel], weights: Floats) -> Floats:
    """Return the models' non-negative least squares weights, or equal ones if no model predicts anything."""
    tables = []
    for at, study in enumerate(studies):
        table = np.column_stack([study.score(weights), study.y - study.y.mean()])
        table[:, at] = models[at].held_out
        units = 2 * study.groups + study.y  # samples of one group and class count once
        tables.append(table / np.sqrt(np.bincount(units)[units, None]))
    table = np.vstack(tables)
    stack = nnls(table[:, :-1], table[:, -1])[0]
    return stack if stack.any() else np.ones(len(models))


class StackingClassifier(CrossStudyClassifier):
    """Multi-study stacking (Patil and Parmigiani 2018) of an elastic net from each source and the target.

    The labels of all studies are regressed on the models' log odds. A model's own study gets held-out
    scores (Ren et al., arXiv:2007.12807). Without sources it is the target's model.

    Parameters
    ----------
    l1_ratio, penalty : glmnet's alpha and lambda, for every model.
    n_genes : genes that each model may use.
    sources : other studies of the same question. A gene that one lacks is taken to be at its mean.
    balanced : with unequal classes, move the boundary midway between them.
    random_state : seed of the target's inner folds.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = CrossStudyClassifier._parameter_constraints | {
        "l1_ratio": [Interval(Real, 0, 1, closed="right")],
        "penalty": [POSITIVE],
        "n_genes": [at_least(1)],
        "random_state": [at_least(0), None],
    }

    def __init__(
        self,
        l1_ratio: float = 0.01,
        penalty: float = 1.0,
        n_genes: int = 1000,
        sources: Sequence[Source] | None = None,
        balanced: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.n_genes = n_genes
        self.sources = sources
        self.balanced = balanced
        self.random_state = random_state

    def _learn(self, target: AlignedStudy, sources: AlignedSources) -> tuple[Floats, Floats]:
        settings = (self.penalty, self.l1_ratio, self.n_genes)
        models = sources.once(_models, *settings, 0) + _models([target], *settings, self.random_state)
        weights = np.column_stack([model.weights for model in models])
        stack = _stack([*sources.studies, target], models, weights)
        return weights @ stack, stack * target.score(weights).std(axis=0)
