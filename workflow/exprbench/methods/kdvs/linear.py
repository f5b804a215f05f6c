"""What the two l1l2 classifiers share: tuning on the training data, and a linear score."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.description import Description
from exprbench.methods.kdvs.sets import ColumnSets
from exprbench.methods.kdvs.tuning import Choice, Scales, Training, Tuner
from exprbench.stats.folds import stratified_folds

TUNING_CONSTRAINTS: dict[str, Any] = {
    "taus": [list, tuple, np.ndarray],
    "lambdas": [list, tuple, np.ndarray],
    "inner_folds": [Interval(Integral, 2, None, closed="left")],
    "random_state": ["random_state"],
}


def _grid(name: str, values: Sequence[float], below: float) -> list[float]:
    grid = sorted(map(float, values))
    if not grid or not all(0 < value < below for value in grid):
        raise ValueError(f"{name} must list numbers above 0 and below {below}, not {values!r}.")
    return grid


class TunedLinearClassifier(Classifier):
    """Base of classifiers whose `_fit` calls `_tune` and then `_set_weights`."""

    taus: Sequence[float]
    lambdas: Sequence[float]
    inner_folds: int
    random_state: int | None

    def _tune(
        self, X: Floats, y: Ints, groups: Ints | None, sets: ColumnSets, small_size: int
    ) -> tuple[Training, Choice]:
        taus, lambdas = _grid("taus", self.taus, 1)[::-1], _grid("lambdas", self.lambdas, np.inf)
        tuner = Tuner(taus, lambdas=lambdas, small_size=small_size, ties="margin")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        folds = stratified_folds(y, groups, self.inner_folds, rng)
        training = Training.of(X.T, 2.0 * y - 1, np.arange(len(y)), balanced=True)
        # Each fold centres again, so the centred copy serves as well as X.
        scales = Scales.of(training, sets, small_size)
        return training, tuner.choose(training.rows, training.y, folds, sets, scales)

    def _set_weights(self, training: Training, columns: Ints, weights: Floats) -> None:
        self.coef_ = np.bincount(columns, weights, minlength=self.n_features_in_)[None]
        self.intercept_ = -self.coef_ @ training.origin[:, 0]

    def _assess(self, X: Floats) -> Assessment:
        used = np.flatnonzero(self.coef_[0])
        return Assessment.from_score((X[:, used] * self.coef_[0, used]).sum(axis=1) + self.intercept_[0])

    def describe(self) -> Description:
        used = np.flatnonzero(self.coef_[0])
        names = tuple(self._feature_names()[used])
        weights = dict(zip(names, self.coef_[0, used].tolist(), strict=True))
        return Description(names, weights, float(self.intercept_[0]))
