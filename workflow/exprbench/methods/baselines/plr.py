"""Penalised logistic regression."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.methods.baselines.linear import LinearClassifier, centred_gram


class PenalisedLogisticClassifier(LinearClassifier):
    """Logistic regression with an L2 penalty (Zhu and Hastie 2004). The score is the log odds.

    The weights lie in the span of the samples, so scikit-learn's `LogisticRegression` is fitted to
    all principal components, which gives the same model.

    Parameters
    ----------
    C : inverse strength of the penalty.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"C": [Interval(Real, 0, None, closed="neither")]}

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        centre, gram = centred_gram(X)
        squares, vectors = np.linalg.eigh(gram)
        spanned = squares > 1e-12 * squares[-1]
        if not spanned.any():
            self.weights_ = np.zeros(X.shape[1])
            self.intercept_ = float(np.log(y.mean() / (1 - y.mean())))
            return
        lengths, vectors = np.sqrt(squares[spanned]), vectors[:, spanned]
        regression = LogisticRegression(C=self.C, solver="newton-cholesky", tol=1e-8)
        regression.fit(vectors * lengths, y)
        self._combine_samples(X, centre, vectors @ (regression.coef_[0] / lengths), regression.intercept_[0])
