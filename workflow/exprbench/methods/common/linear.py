"""What the linear methods share."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats
from exprbench.methods.base import Classifier
from exprbench.methods.description import Description
from exprbench.methods.scorers.linear import LinearScorer

_GENES_PER_BLOCK = 1024


def centred_gram(X: Floats, spreads: Floats | None = None) -> tuple[Floats, Floats]:
    """Return the mean sample, and the inner products of the samples' deviations from it, over any `spreads`.

    Genes are centred a block at a time, which spares a copy of `X`.
    """
    centre, gram = np.empty(X.shape[1]), np.zeros((len(X), len(X)))
    for start in range(0, X.shape[1], _GENES_PER_BLOCK):
        genes = slice(start, start + _GENES_PER_BLOCK)
        centre[genes] = X[:, genes].mean(axis=0)
        deviations = X[:, genes] - centre[genes]
        if spreads is not None:
            deviations /= spreads[genes]
        gram += deviations @ deviations.T
    return centre, gram


class LinearClassifier(Classifier):
    """A classifier whose `_fit` sets a weight per feature and an intercept."""

    weights_: Floats
    intercept_: float

    def _combine_samples(self, X: Floats, centre: Floats, coefficients: Floats, intercept: float) -> None:
        """Set the model from a coefficient for each sample's deviation from the `centre`."""
        self.weights_ = (coefficients - coefficients.mean()) @ X
        # Rounding must not give a constant gene a weight.
        suspects = np.flatnonzero((X[0] == X[1]) & (X[0] == X[-1]))
        self.weights_[suspects[np.ptp(X[:, suspects], axis=0) == 0]] = 0
        self.intercept_ = float(intercept - centre @ self.weights_)

    def scorer(self) -> LinearScorer:
        used = np.flatnonzero(self.weights_)
        return LinearScorer(used, self.weights_[used], self.intercept_)

    def describe(self) -> Description:
        check_is_fitted(self)
        used = self.weights_ != 0
        weights = dict(zip(self._feature_names()[used], self.weights_[used].tolist(), strict=True))
        return Description(tuple(weights), weights, self.intercept_)
