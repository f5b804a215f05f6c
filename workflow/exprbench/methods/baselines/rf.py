"""The random forest."""

import math
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.baselines.tree_kernels import LEAF, add_leaf_values, grow_gini_tree, rank_genes
from exprbench.methods.description import Description


class ForestClassifier(Classifier):
    """Random forest (Breiman 2001), grown as scikit-learn's `RandomForestClassifier` grows it.

    Each tree takes a bootstrap sample, tries the square root of the number of genes at each node,
    cuts by Gini impurity and is grown fully. The score is the share of positive votes, less one half.

    Parameters
    ----------
    n_trees : number of trees.
    random_state : seed of the bootstrap samples and of the genes tried.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_trees": [Interval(Integral, 1, None, closed="left")],
        "random_state": [Interval(Integral, 0, None, closed="left"), None],
    }

    def __init__(self, n_trees: int = 500, random_state: int | None = 0) -> None:
        self.n_trees = n_trees
        self.random_state = random_state

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        rng = np.random.default_rng(self.random_state)
        ranks, deck = rank_genes(X), np.arange(X.shape[1])
        self.trees_ = [
            grow_gini_tree(
                _read_only(X),
                ranks,
                y,
                np.bincount(drawn, minlength=len(y)),
                deck,
                math.isqrt(len(deck)),
                rng,
            )
            for drawn in rng.integers(len(y), size=(self.n_trees, len(y)))
        ]

    def _assess(self, X: Floats) -> Assessment:
        votes, X = np.zeros(len(X)), _read_only(X)
        for tree in self.trees_:
            add_leaf_values(X, *tree, votes)
        return Assessment.from_score(votes / len(self.trees_) - 0.5)

    def describe(self) -> Description:
        check_is_fitted(self)
        used = np.unique(np.concatenate([genes for genes, _, _ in self.trees_]))
        return Description(tuple(self._feature_names()[used[used != LEAF]]))


def _read_only(X: Floats) -> Floats:
    """pandas hands out read-only arrays, for which numba would compile each kernel a second time."""
    view = X.view()
    view.flags.writeable = False
    return view
