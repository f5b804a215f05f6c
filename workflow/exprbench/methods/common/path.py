"""Methods with one setting, whose values form a path of ever larger models that is cheap to fit whole."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.common.boundary import class_gap, midpoint_offset
from exprbench.methods.constraints import at_least
from exprbench.methods.description import Description
from exprbench.methods.scorers.base import Scorer
from exprbench.stats.auc import auc
from exprbench.stats.folds import stratified_folds


class PathClassifier(Classifier):
    """Chooses the parameter named by `_setting` in inner folds, if it is None.

    Of equally good values it takes the middle one. The same folds place the class boundary.
    """

    _setting: ClassVar[str]
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "inner_folds": [at_least(2)],
        "random_state": [at_least(0), None],
    }
    inner_folds: int
    random_state: int | None

    @abstractmethod
    def _path(self, X: Floats, y: Ints) -> Floats:
        """Return the values to try, from the smallest model to the largest."""

    @abstractmethod
    def _fit_path(self, X: Floats, y: Ints, path: Floats) -> list[Any]:
        """Return a scorer, with an `intercept`, for each value."""

    def _merit(self, score: Floats, y: Ints) -> float:
        return auc(y == 1, score)

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        given = getattr(self, self._setting)
        path = self._path(X, y) if given is None else np.array([given], dtype=float)
        folds = stratified_folds(y, groups, self.inner_folds, np.random.default_rng(self.random_state))
        merits, gaps = np.zeros((2, len(path)))
        for train, test in folds:
            held_out = X[test]
            for at, scorer in enumerate(self._fit_path(X[train], y[train], path)):
                score = _score(scorer, held_out)
                merits[at] += self._merit(score, y[test]) * len(test) / len(y)
                gaps[at] += class_gap(score, y[test]) / len(folds)
        tied = np.flatnonzero(merits >= merits.max() - 1e-9)
        best = tied[len(tied) // 2]
        [scorer] = self._fit_path(X, y, path[[best]])
        score = _score(scorer, X)
        boundary = score.mean() + midpoint_offset(y.mean(), gaps[best] if folds else class_gap(score, y))
        self.scorer_ = replace(scorer, intercept=float(scorer.intercept - boundary))
        self.settings_ = {self._setting: float(path[best])}

    def scorer(self) -> Scorer:
        return self.scorer_

    def describe(self) -> Description:
        """Describe a linear scorer."""
        check_is_fitted(self)
        names = self._feature_names()[self.scorer_.columns]
        weights = dict(zip(names, self.scorer_.weights.tolist(), strict=True))
        return Description(tuple(weights), weights, self.scorer_.intercept, settings=dict(self.settings_))


def _score(scorer: Scorer, X: Floats) -> Floats:
    return scorer.assess(X.take(scorer.columns, axis=1)).score
