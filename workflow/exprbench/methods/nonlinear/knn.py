"""Nearest neighbours on the genes that pass a t-test."""

from typing import Any, ClassVar

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.constraints import (
    P_VALUE,
    at_least,
)
from exprbench.methods.description import Description
from exprbench.methods.scorers.neighbours import NeighbourScorer
from exprbench.stats.selection import significant_genes
from exprbench.stats.t_tests import class_moments, pooled_t


class KNNClassifier(BalancedClassifier):
    """k-NN as in Wang and Simon 2011 (BMC Bioinformatics 12:391), by Euclidean distance.

    The score is class 1's share of the votes, less a half.

    Parameters
    ----------
    n_neighbours : voters; at most all training samples but one.
    p_threshold : keep genes whose t-test p is below this; None keeps all.
    balanced : with unequal classes, move the boundary midway between them.

    Our own choices: the best gene stands in when none passes, and samples at the same distance share
    the last votes, so that their order does not matter.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BalancedClassifier._parameter_constraints,
        "n_neighbours": [at_least(1)],
        "p_threshold": [P_VALUE, None],
    }

    def __init__(
        self, n_neighbours: int = 3, p_threshold: float | None = 0.001, balanced: bool = True
    ) -> None:
        self.n_neighbours = n_neighbours
        self.p_threshold = p_threshold
        self.balanced = balanced

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.genes_ = significant_genes(pooled_t(X, y).p, self.p_threshold)
        self.samples_, self.labels_, self.intercept_ = X.take(self.genes_, axis=1), y, -0.5

    def _threshold(self, X: Floats, y: Ints, groups: Ints | None) -> float:
        """A class wins with more of the votes than it has of the training samples."""
        return float(y.mean() + self.intercept_)

    def scorer(self) -> NeighbourScorer:
        k = min(self.n_neighbours, len(self.labels_) - 1)
        return NeighbourScorer(self.genes_, self.samples_, self.labels_, k, self.intercept_)

    def describe(self) -> Description:
        difference = class_moments(self.samples_, self.labels_).difference
        return Description.ranked(self._feature_names()[self.genes_], difference**2)
