"""Any scikit-learn classifier, behind the interface of the built-in methods."""

from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.description import Description
from exprbench.methods.scorers.external import ExternalScorer

# What code written for an array raises when it is given a DataFrame.
_WANTS_AN_ARRAY = (AttributeError, LookupError, TypeError, ValueError, pd.errors.InvalidIndexError)
_CHOSEN_BY_CV = ("C", "alpha", "l1_ratio")  # as `LogisticRegressionCV` and its like name them


def _takes_groups(estimator: Any) -> bool:
    """Say if `fit` names `groups`, or hands them on to a splitter such as `GroupKFold`."""
    splitter = getattr(estimator, "cv", None)
    if hasattr(estimator, "refit") and hasattr(splitter, "get_metadata_routing"):
        hands_on = has_fit_parameter(estimator, "params")
        return hands_on and bool(splitter.get_metadata_routing().consumes("split", ["groups"]))  # type: ignore[union-attr]
    return has_fit_parameter(estimator, "groups")


def _ignores_names(estimator: Any) -> bool:
    """scikit-learn's single estimators do, yet spend 0.1 s a call on checking 20,000 of them."""
    is_single = len(estimator.get_params(deep=True)) == len(estimator.get_params(deep=False))
    return is_single and type(estimator).__module__.startswith("sklearn.")


class ExternalClassifier(Classifier):
    """Gives the estimator a DataFrame with gene names, and `groups`, if it accepts them."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        extra = {}
        if _takes_groups(self.estimator):
            extra["groups"] = np.arange(len(y)) if groups is None else groups
        columns = np.arange(X.shape[1])
        if hasattr(self, "feature_names_in_") and not _ignores_names(self.estimator):
            with suppress(*_WANTS_AN_ARRAY):  # any other cause is raised again below
                named = pd.DataFrame(X, columns=self.feature_names_in_, copy=True)
                fitted = clone(self.estimator).fit(named, y, **extra)
                self.scorer_ = ExternalScorer(columns, fitted, self.feature_names_in_.astype(str))
                self.scorer_.assess(X.copy())
                return
        fitted = clone(self.estimator).fit(X.copy(), y, **extra)
        self.scorer_ = ExternalScorer(columns, fitted, np.array([], dtype=str))

    def scorer(self) -> ExternalScorer:
        return self.scorer_

    def describe(self) -> Description:
        fitted, names = self.scorer_.estimator, self._feature_names()
        settings = _chosen_parameters(fitted)
        model = getattr(fitted, "best_estimator_", fitted)
        is_linear = hasattr(model, "coef_")
        weights = np.ravel(model.coef_ if is_linear else getattr(model, "feature_importances_", ()))
        if len(weights) != len(names):
            return Description(tuple(names), settings=settings)
        used = dict(zip(names[weights != 0], weights[weights != 0].tolist(), strict=True))
        if not is_linear:
            return Description.ranked(used, np.maximum(weights[weights != 0], 0), settings=settings)
        intercept = float(np.sum(getattr(model, "intercept_", 0)))
        return Description(tuple(used), used, intercept, settings=settings)


def _chosen_parameters(fitted: Any) -> dict[str, float | str]:
    found = {name: np.ravel(getattr(fitted, f"{name}_", ())) for name in _CHOSEN_BY_CV}
    chosen = {name: values[0] for name, values in found.items() if len(values) == 1 and values[0] is not None}
    chosen |= getattr(fitted, "best_params_", {})
    return {name: float(value) if isinstance(value, Real) else str(value) for name, value in chosen.items()}
