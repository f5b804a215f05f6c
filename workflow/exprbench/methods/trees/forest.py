"""The random forest."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.common.boundary import midpoint
from exprbench.methods.constraints import (
    at_least,
)
from exprbench.methods.description import Description
from exprbench.methods.scorers.trees import LEAF, TreeScorer
from exprbench.methods.trees.kernels import grow_gini_tree, rank_genes


class ForestClassifier(BalancedClassifier):
    """Random forest (Breiman 2001), grown as scikit-learn's `RandomForestClassifier` grows it.

    Each tree takes a bootstrap sample, tries the square root of the number of genes at each node,
    cuts by Gini impurity and is grown fully. The score is the share of positive votes, less one half.

    Parameters
    ----------
    n_trees : number of trees.
    random_state : seed of the bootstrap samples and of the genes tried.
    balanced : with unequal classes, move the boundary midway between them.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BalancedClassifier._parameter_constraints,
        "n_trees": [at_least(1)],
        "random_state": [at_least(0), None],
    }
    _most_unequal = 1.1  # on a weak signal the votes barely vary, so a small majority takes nearly all

    def __init__(self, n_trees: int = 500, random_state: int | None = 0, balanced: bool = True) -> None:
        self.n_trees = n_trees
        self.random_state = random_state
        self.balanced = balanced

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        rng = np.random.default_rng(self.random_state)
        copies = [
            np.bincount(drawn, minlength=len(y))
            for drawn in rng.integers(len(y), size=(self.n_trees, len(y)))
        ]
        X, ranks, gene_order = _read_only(X), rank_genes(X), np.arange(X.shape[1])
        n_tried = math.isqrt(X.shape[1])
        grown = [grow_gini_tree(X, ranks, y, bootstrap, gene_order, n_tried, rng) for bootstrap in copies]
        self.trees_, self.intercept_ = TreeScorer.of([tree for tree, _ in grown], 0.0), -0.5
        self._falls = np.concatenate([falls for _, falls in grown]) / (self.n_trees * len(y))
        self._out_of_bag = np.transpose(copies) == 0

    def _threshold(self, X: Floats, y: Ints, groups: Ints | None) -> float:
        """Return the score midway between the classes, by the votes of trees that did not see a sample."""
        n_votes = self._out_of_bag.sum(axis=1)
        # A group's other samples would give an out-of-bag sample away.
        if not n_votes.all() or (groups is not None and groups.max() + 1 < len(y)):
            return super()._threshold(X, y, groups)
        votes = self.trees_.leaf_values(X[:, self.trees_.columns]).sum(axis=1, where=self._out_of_bag)
        return midpoint(votes / n_votes, y) + self.intercept_

    def scorer(self) -> TreeScorer:
        return replace(self.trees_, intercept=self.intercept_)

    def describe(self) -> Description:
        check_is_fitted(self)
        cuts = self.trees_.gene != LEAF
        mean_falls = np.bincount(self.trees_.gene[cuts], self._falls[cuts])
        return Description.ranked(self._feature_names()[self.trees_.columns], mean_falls)


def _read_only(X: Floats) -> Floats:
    """pandas hands out read-only arrays, for which numba would compile each kernel a second time."""
    view = X.view()
    view.flags.writeable = False
    return view
