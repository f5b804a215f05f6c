"""Gaussian naive Bayes."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.description import Description
from exprbench.stats.t_tests import class_moments

_VARIANCE_FLOOR = 1e-9  # as a share of the largest variance


class NaiveBayesClassifier(Classifier):
    """Gaussian naive Bayes, the model of scikit-learn's `GaussianNB`.

    The score is the log odds: with thousands of genes the probabilities all round to 0 or 1.
    """

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        # A constant gene cancels out in theory, but in floating point it would drown the others.
        self.genes_ = np.flatnonzero(np.ptp(X, axis=0))
        moments = class_moments(X, y)
        shares = moments.sizes / len(y)
        within = moments.squares / moments.sizes[:, None]
        overall = shares @ within + shares.prod() * moments.difference**2
        self.means_ = moments.means[:, self.genes_]
        self.variances_ = within[:, self.genes_] + _VARIANCE_FLOOR * overall.max()
        self.log_priors_ = np.log(shares)

    def _assess(self, X: Floats) -> Assessment:
        varying = X[:, self.genes_]
        negative, positive = (
            log_prior - (np.log(variances).sum() + (varying - means) ** 2 @ (1 / variances)) / 2
            for log_prior, means, variances in zip(
                self.log_priors_, self.means_, self.variances_, strict=True
            )
        )
        return Assessment.from_score(positive - negative)

    def describe(self) -> Description:
        check_is_fitted(self)
        return Description(tuple(self._feature_names()[self.genes_]))
