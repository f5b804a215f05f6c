"""Two-class t-tests of every gene at once. `X` is samples by genes, and `y` holds 0 and 1."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from exprbench.arrays import Floats, Ints


class ClassMoments(NamedTuple):
    """Each class's size, and its means and sums of squared deviations, 2 by genes."""

    sizes: Ints
    means: Floats
    squares: Floats

    @property
    def difference(self) -> Floats:
        return self.means[1] - self.means[0]

    @property
    def pooled_variance(self) -> Floats:
        return self.squares.sum(axis=0) / max(self.sizes.sum() - 2, 1)


class TTest(NamedTuple):
    """`t` is positive where class 1 is higher."""

    t: Floats
    degrees_of_freedom: Floats | float

    @property
    def p(self) -> Floats:
        return 2 * stdtr(self.degrees_of_freedom, -np.abs(self.t))


def class_moments(X: Floats, y: Ints) -> ClassMoments:
    means, squares = np.empty((2, 2, X.shape[1]))
    for label in (0, 1):
        rows = X[y == label]
        means[label] = rows.mean(axis=0)
        rows -= means[label]
        squares[label] = np.einsum("ij,ij->j", rows, rows)
    return ClassMoments(np.bincount(y, minlength=2), means, squares)


def t_ratio(difference: Floats, variance: Floats) -> Floats:
    """Divide by the standard error. The floor gives a constant gene t = 0 despite rounding."""
    return difference / np.sqrt(np.maximum(variance, 1e-20))


def pooled_t(X: Floats, y: Ints) -> TTest:
    moments = class_moments(X, y)
    variance = moments.pooled_variance * (1 / moments.sizes).sum()
    return TTest(t_ratio(moments.difference, variance), float(max(len(y) - 2, 1)))


def welch_t(X: Floats, y: Ints) -> TTest:
    moments = class_moments(X, y)
    freedom = np.maximum(moments.sizes - 1, 1)[:, None]
    errors = np.maximum(moments.squares / freedom / moments.sizes[:, None], 1e-30)
    variance = errors.sum(axis=0)
    return TTest(t_ratio(moments.difference, variance), variance**2 / (errors**2 / freedom).sum(axis=0))
