"""Nearest neighbours on the genes that pass a t-test."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.description import Description
from exprbench.stats.selection import significant_genes
from exprbench.stats.t_tests import pooled_t


class KNNClassifier(Classifier):
    """k-NN as in Wang and Simon 2011 (BMC Bioinformatics 12:391), by Euclidean distance.

    The score is class 1's share of the votes, less a half.

    Parameters
    ----------
    n_neighbours : voters; at most all training samples but one.
    p_threshold : keep genes whose t-test p is below this; None keeps all.

    Our own choices: the best gene stands in when none passes, and samples at the same distance share
    the last votes, so that their order does not matter.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_neighbours": [Interval(Integral, 1, None, closed="left")],
        "p_threshold": [Interval(Real, 0, 1, closed="right"), None],
    }

    def __init__(self, n_neighbours: int = 3, p_threshold: float | None = 0.001) -> None:
        self.n_neighbours = n_neighbours
        self.p_threshold = p_threshold

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.genes_ = significant_genes(pooled_t(X, y).p, self.p_threshold)
        self.samples_, self.labels_ = X.take(self.genes_, axis=1), y
        self.centre_ = self.samples_.mean(axis=0)  # keeps the distances' rounding small
        self.samples_ -= self.centre_

    def _assess(self, X: Floats) -> Assessment:
        k = min(self.n_neighbours, len(self.labels_) - 1)
        norms = np.einsum("ij,ij->i", self.samples_, self.samples_)
        # Squared distances, less the test sample's own norm, which orders nothing.
        distances = norms - 2 * (X.take(self.genes_, axis=1) - self.centre_) @ self.samples_.T
        beyond = distances - np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        tied = np.abs(beyond) <= 1e-12 * norms.max()
        nearer = (beyond < 0) & ~tied
        shared_votes = (k - nearer.sum(axis=1)) * (tied @ self.labels_) / tied.sum(axis=1)
        return Assessment.from_score((nearer @ self.labels_ + shared_votes) / k - 0.5)

    def describe(self) -> Description:
        return Description(tuple(self._feature_names()[self.genes_]))
