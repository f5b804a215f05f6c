"""A user's own fitted classifier: the one scorer that is not plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from exprbench.arrays import Floats
from exprbench.errors import CannotFit
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class ExternalScorer(Scorer):
    """Scores with the estimator's `decision_function`, or else with `predict_proba`."""

    kind = "external"
    holds_samples = True  # it may, and there is no telling

    estimator: Any
    names: NDArray[np.str_]  # of the columns; empty if the estimator takes an array

    def assess(self, X: Floats) -> Assessment:
        given = pd.DataFrame(X, columns=self.names.astype(object)) if len(self.names) else X
        if hasattr(self.estimator, "decision_function"):
            score = self.estimator.decision_function(given)
        elif hasattr(self.estimator, "predict_proba"):
            score = np.asarray(self.estimator.predict_proba(given))[:, 1] - 0.5
        else:
            raise CannotFit("it has neither decision_function nor predict_proba")
        predicted = np.searchsorted(
            getattr(self.estimator, "classes_", [0, 1]), self.estimator.predict(given)
        )
        return Assessment.from_score(np.asarray(score, dtype=np.float64))._replace(predicted=predicted)
