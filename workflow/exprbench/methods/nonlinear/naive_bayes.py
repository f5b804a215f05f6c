"""Gaussian naive Bayes."""

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.description import Description
from exprbench.methods.scorers.gaussian import GaussianScorer


class NaiveBayesClassifier(BalancedClassifier):
    """Gaussian naive Bayes, by scikit-learn's `GaussianNB`.

    The score is the log odds: with thousands of genes the probabilities all round to 0 or 1.

    Parameters
    ----------
    balanced : with unequal classes, move the boundary midway between them.
    """

    def __init__(self, balanced: bool = True) -> None:
        self.balanced = balanced

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        # A constant gene cancels out in theory, but in floating point it would drown the others.
        self.genes_ = np.flatnonzero(np.ptp(X, axis=0))
        self.means_, self.variances_ = np.empty((2, 2, 0))
        if len(self.genes_):
            model = GaussianNB().fit(X.take(self.genes_, axis=1), y)
            self.means_, self.variances_ = model.theta_, model.var_
        self.intercept_ = float(np.log(y.mean() / (1 - y.mean())))

    def scorer(self) -> GaussianScorer:
        return GaussianScorer(self.genes_, self.means_, self.variances_, self.intercept_)

    def describe(self) -> Description:
        check_is_fitted(self)
        # Each gene's part of the gap between the classes' mean scores, which is Jeffreys' divergence.
        (low, high), squared = self.variances_, (self.means_[1] - self.means_[0]) ** 2
        gaps = ((high - low) ** 2 + squared * (low + high)) / (2 * low * high)
        return Description.ranked(self._feature_names()[self.genes_], gaps)
