"""EBD as a scikit-learn transformer."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from exprbench.arrays import Floats
from exprbench.methods.constraints import (
    POSITIVE,
    check_parameters,
)
from exprbench.methods.rule_learning.ebd import find_cuts


class EBDDiscretiser(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Efficient Bayesian discretisation (Lustgarten et al. 2011), for any number of classes.

    Replaces each value by the number of its interval, from 0. Intervals include their lower end.
    Returns the exact optimum of the paper's score, which the authors' program misses on rare genes.

    Parameters
    ----------
    ebd_lambda : the number of cuts expected in a gene before seeing the labels.
    drop_uncut : leave out the genes that have a single interval.

    Attributes
    ----------
    cuts_ : each input column's cut points, in ascending order.
    columns_ : the positions of the columns that `transform` returns.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "ebd_lambda": [POSITIVE],
        "drop_uncut": ["boolean"],
    }

    def __init__(self, ebd_lambda: float = 0.5, drop_uncut: bool = True) -> None:
        self.ebd_lambda = ebd_lambda
        self.drop_uncut = drop_uncut

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the cuts."""
        check_parameters(self)
        values, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        cuts = find_cuts(values, np.unique(labels, return_inverse=True)[1], self.ebd_lambda)
        n_cuts = np.bincount(cuts.columns, minlength=values.shape[1])
        self.cuts_ = np.split(cuts.values, np.cumsum(n_cuts)[:-1])
        self.columns_ = np.flatnonzero(n_cuts) if self.drop_uncut else np.arange(len(n_cuts))
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return interval numbers."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, reset=False)
        intervals = np.empty((len(values), len(self.columns_)))
        for position, column in enumerate(self.columns_):
            intervals[:, position] = self.cuts_[column].searchsorted(values[:, column], side="right")
        return intervals

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return the names of the columns that `transform` returns."""
        check_is_fitted(self)
        return super().get_feature_names_out(input_features)[self.columns_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
