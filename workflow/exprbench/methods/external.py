"""Any scikit-learn classifier, behind the interface of the built-in methods."""

from typing import Any

import numpy as np
from sklearn.base import clone

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.description import Description


class ExternalClassifier(Classifier):
    """Scores with the estimator's `decision_function`, or else with `predict_proba`."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.estimator_ = clone(self.estimator).fit(X.copy(), y)

    def _assess(self, X: Floats) -> Assessment:
        if hasattr(self.estimator_, "decision_function"):
            score = self.estimator_.decision_function(X)
        elif hasattr(self.estimator_, "predict_proba"):
            score = self.estimator_.predict_proba(X)[:, 1] - 0.5
        else:
            raise CannotFit("it has neither decision_function nor predict_proba")
        answer = Assessment.from_score(np.asarray(score, dtype=np.float64))
        return answer._replace(predicted=np.asarray(self.estimator_.predict(X), dtype=np.int64))

    def describe(self) -> Description:
        weights = getattr(self.estimator_, "coef_", getattr(self.estimator_, "feature_importances_", None))
        names = self._feature_names()
        if isinstance(weights, np.ndarray) and weights.size == len(names):
            names = names[weights.ravel() != 0]
        return Description(features=tuple(names))
