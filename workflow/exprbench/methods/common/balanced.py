"""Moving a classifier's boundary when one class is much the larger. No ranking of samples changes."""

from collections.abc import Callable
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.common.boundary import class_gap, midpoint_offset
from exprbench.stats.folds import stratified_folds

_INNER_FOLDS = 3


def held_out_threshold(
    score: Floats, y: Ints, groups: Ints | None, refit: Callable[[Ints, Ints], Floats], seed: int | None = 0
) -> float:
    """Return the score midway between the classes. `refit(train, test)` scores an inner fold.

    The mean training score lies nearer the larger class, by a share of the gap between the two.
    That gap is measured on held-out samples, since the training scores exaggerate it.
    """
    if y.mean() == 0.5:
        return float(score.mean())
    folds = stratified_folds(y, groups, _INNER_FOLDS, np.random.default_rng(seed))
    gaps = [class_gap(refit(train, test), y[test]) for train, test in folds]
    gap = float(np.mean(gaps)) if gaps else class_gap(score, y)
    return float(score.mean()) + midpoint_offset(float(y.mean()), gap)


class BalancedClassifier(Classifier):
    """A classifier whose `_fit` sets `intercept_`, and which by itself would favour the larger class.

    `balanced=False` keeps the method's textbook boundary. It also spares the inner fits,
    so set it where only the ranking counts, or where a threshold is fitted afterwards.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"balanced": ["boolean"]}
    _most_unequal: ClassVar[float] = 1.5  # up to this ratio of class sizes, its own boundary serves
    balanced: bool
    intercept_: float

    def without_boundary(self) -> Self:
        return self.set_params(balanced=False)

    def moves_boundary(self, y: Ints) -> bool:
        sizes = np.bincount(y)
        return bool(self.balanced and len(sizes) == 2 and sizes.max() > self._most_unequal * sizes.min())

    def _place_boundary(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        if self.moves_boundary(y):
            self.intercept_ -= self._threshold(X, y, groups)

    def _threshold(self, X: Floats, y: Ints, groups: Ints | None) -> float:
        """Return the score at which the boundary belongs. A method may know a cheaper way."""

        def refit(train: Ints, test: Ints) -> Floats:
            inner = copy(self)
            inner._fit(X[train], y[train], None if groups is None else groups[train])
            return inner._assess(X[test]).score

        return held_out_threshold(self._assess(X).score, y, groups, refit)
