"""Gaussian naive Bayes."""

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.description import Description
from exprbench.methods.scorers.gaussian import GaussianScorer


class NaiveBayesClassifier(Classifier):
    """Gaussian naive Bayes, by scikit-learn's `GaussianNB`.

    The score is the log odds: with thousands of genes the probabilities all round to 0 or 1.
    """

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        # A constant gene cancels out in theory, but in floating point it would drown the others.
        genes = np.flatnonzero(np.ptp(X, axis=0))
        means, variances = np.empty((2, 2, 0))
        if len(genes):
            model = GaussianNB().fit(X.take(genes, axis=1), y)
            means, variances = model.theta_, model.var_
        self.scorer_ = GaussianScorer(genes, means, variances, float(np.log(y.mean() / (1 - y.mean()))))

    def scorer(self) -> GaussianScorer:
        return self.scorer_

    def describe(self) -> Description:
        check_is_fitted(self)
        return Description(tuple(self._feature_names()[self.scorer_.columns]))
