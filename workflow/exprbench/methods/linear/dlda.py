"""Diagonal linear discriminant analysis."""

from typing import Any, ClassVar

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.linear import LinearClassifier
from exprbench.methods.constraints import (
    P_VALUE,
)
from exprbench.stats.selection import significant_genes
from exprbench.stats.t_tests import class_moments, pooled_t


class DLDAClassifier(LinearClassifier):
    """DLDA as in Wang and Simon 2011 (BMC Bioinformatics 12:391): pooled variances and equal priors.

    The score is the log odds of class 1.

    Parameters
    ----------
    p_threshold : keep genes whose t-test p is below this; None keeps all.

    Our own choices: the best gene stands in when none passes, and a gene's pooled variance is at least
    a thousandth of its squared class difference, so that one constant within classes has a finite weight.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"p_threshold": [P_VALUE, None]}

    def __init__(self, p_threshold: float | None = 0.001) -> None:
        self.p_threshold = p_threshold

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        genes = significant_genes(pooled_t(X, y).p, self.p_threshold)
        values = X.take(genes, axis=1)
        moments = class_moments(values, y)
        variance = np.maximum(moments.pooled_variance, 1e-3 * moments.difference**2)
        self.weights_ = np.zeros(X.shape[1])
        self.weights_[genes] = moments.difference / np.where(np.ptp(values, axis=0) > 0, variance, np.inf)
        self.intercept_ = float(-self.weights_[genes] @ moments.means.mean(axis=0))
