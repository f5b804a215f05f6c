"""One model for each study, combined by non-negative weights."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.optimize import nnls

from exprbench.arrays import Floats
from exprbench.methods.constraints import FRACTION, POSITIVE, Interval, at_least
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


class StackingClassifier(CrossStudyClassifier):
    """Multi-study stacking (Patil and Parmigiani 2018)."""

    _parameter_constraints: ClassVar[dict[str, Any]] = CrossStudyClassifier._parameter_constraints | {
        "l1_ratio": [Interval(Real, 0, 1, closed="right")],
        "penalty": [POSITIVE],
        "n_genes": [at_least(1)],
        "target_share": [FRACTION],
        "random_state": [at_least(0), None],
    }

    def __init__(
        self,
        l1_ratio: float = 0.1,
        penalty: float = 0.3,
        n_genes: int = 500,
        target_share: float = 0.5,
        sources: Sequence[Source] | None = None,
        balanced: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.n_genes = n_genes
        self.target_share = target_share
        self.sources = sources
        self.balanced = balanced
        self.random_state = random_state

    def _learn(self, target: AlignedStudy, sources: AlignedSources) -> tuple[Floats, Floats]:
        settings = (self.penalty, self.l1_ratio, self.n_genes)
        models = sources.once(_models, *settings, 0) + _models([target], *settings, self.random_state)
        weights, studies = np.column_stack([model.weights for model in models]), [*sources.studies, target]
        scores = [study.score(weights) for study in studies]
        for at, model in enumerate(models):
            scores[at][:, at] = model.held_out
        self.debug_ = weights, scores, [study.y - study.y.mean() for study in studies]
        stack = nnls(np.vstack(scores), np.concatenate(self.debug_[2]))[0]
        return weights @ stack, stack
