"""An elastic net on all studies together, then a second one that corrects it on the target."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from scipy.special import log_expit

from exprbench.arrays import Floats
from exprbench.methods.constraints import POSITIVE, Interval, at_least
from exprbench.methods.cross_study.screened import pulls, screened_path, screened_weights
from exprbench.methods.cross_study.studies import AlignedSources, AlignedStudy, CrossStudyClassifier
from exprbench.methods.source import Source
from exprbench.stats.folds import stratified_folds

_STEPS = np.geomspace(1, 0.01, 7)  # of the least penalty that keeps no gene
_INNER_FOLDS = 3


def _best_penalty(studies: Sequence[AlignedStudy], l1_ratio: float, n_genes: int, seed: int | None) -> float:
    """Return the penalty of least deviance in inner folds of the pooled studies: glmnet's `lambda.min`."""
    path = _STEPS * max(pulls(studies).max(), 1e-6) / l1_ratio
    rng, likelihood = np.random.default_rng(seed), np.zeros(len(path))
    splits = [stratified_folds(study.y, study.groups, _INNER_FOLDS, rng) for study in studies]
    for fold in range(max(map(len, splits))):
        training, held_out = list(studies), []
        for at, (study, split) in enumerate(zip(studies, splits, strict=True)):
            if fold < len(split):
                training[at] = study.take(split[fold][0])
                held_out.append(study.take(split[fold][1]))
        weights, intercepts = screened_path(training, path, l1_ratio, n_genes)
        for study in held_out:
            log_odds = (study.score(weights) + intercepts).T + study.offset
            likelihood += log_expit((2 * study.y - 1) * log_odds).sum(axis=1)
    return float(path[likelihood.argmax() if any(splits) else len(path) // 2])


def _sources_penalty(sources: Sequence[AlignedStudy], l1_ratio: float, n_genes: int) -> float:
    """The source with the most genes takes the target's place, as the last study."""
    return _best_penalty(sorted(sources, key=lambda s: np.count_nonzero(s.spreads)), l1_ratio, n_genes, 0)


class PooledElasticNetClassifier(CrossStudyClassifier):
    """The two-step transfer of Tian and Feng 2023 (glmtrans), with all sources.

    Each study has the log odds of its classes as an offset. Without sources there is only the first step.

    Parameters
    ----------
    l1_ratio : the l1 share of both penalties; glmnet's alpha.
    penalty : glmnet's lambda in the first step; None tunes it on the sources, once for all folds.
    correction_penalty : the same in the second step; None tunes it on the target.
    n_genes : genes that each step may use.
    sources : other studies of the same question. A gene that one lacks is taken to be at its mean.
    balanced : with unequal classes, move the boundary midway between them.
    random_state : seed of the target's inner folds.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = CrossStudyClassifier._parameter_constraints | {
        "l1_ratio": [Interval(Real, 0, 1, closed="right")],
        "penalty": [POSITIVE, None],
        "correction_penalty": [POSITIVE, None],
        "n_genes": [at_least(1)],
        "random_state": [at_least(0), None],
    }

    def __init__(
        self,
        l1_ratio: float = 0.1,
        penalty: float | None = None,
        correction_penalty: float | None = None,
        n_genes: int = 1000,
        sources: Sequence[Source] | None = None,
        balanced: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.correction_penalty = correction_penalty
        self.n_genes = n_genes
        self.sources = sources
        self.balanced = balanced
        self.random_state = random_state

    def _learn(self, target: AlignedStudy, sources: AlignedSources) -> tuple[Floats, Floats]:
        if not sources.studies:
            return self._step("penalty", [target], self.penalty), np.ones(1)
        studies = [*sources.studies, target]
        penalty = self.penalty or sources.once(_sources_penalty, self.l1_ratio, self.n_genes)
        pooled = self._step("penalty", studies, penalty)
        explained = target._replace(offset=target.offset + target.score(pooled))
        correction = self._step("correction_penalty", [explained], self.correction_penalty)
        return pooled + correction, np.array([len(study.y) for study in studies], dtype=float)

    def _step(self, setting: str, studies: Sequence[AlignedStudy], penalty: float | None) -> Floats:
        penalty = penalty or _best_penalty(studies, self.l1_ratio, self.n_genes, self.random_state)
        self.settings_[setting] = penalty
        return screened_weights(studies, penalty, self.l1_ratio, self.n_genes)
