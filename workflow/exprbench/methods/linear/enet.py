"""Elastic-net logistic regression."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from numba import njit
from scipy.special import expit, log_expit, logit

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.path import PathClassifier
from exprbench.methods.constraints import POSITIVE, Interval
from exprbench.methods.scorers.linear import LinearScorer
from exprbench.stats.scaling import reciprocal, spread

_STEPS = np.geomspace(1, 0.01, 31)[1:]  # of the least penalty that keeps no gene
_NEARLY = 0.9  # of the l1 penalty: such a gradient earns a place in the working set
_TOLERANCE = 1e-7  # of a step's squared size, relative to the penalty
_MAX_NEWTON_STEPS = 50
_MAX_SWEEPS = 1000


@njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _descend(rows: Floats, curvature: Floats, residual: Floats, beta: Floats, l1: float, l2: float) -> None:
    """Minimise the penalised quadratic by coordinate descent, in place. Row 0 is the intercept's."""
    second = np.zeros(len(rows))
    for row in range(len(rows)):
        for sample in range(len(residual)):
            second[row] += curvature[sample] * rows[row, sample] ** 2
    every_row = True
    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for row in range(len(rows)):
            if row and not every_row and beta[row] == 0:
                continue
            pull = second[row] * beta[row]
            for sample in range(len(residual)):
                pull += rows[row, sample] * residual[sample]
            new = (pull - min(max(pull, -l1), l1)) / (second[row] + l2) if row else pull / second[row]
            step = new - beta[row]
            if step != 0:
                beta[row], largest = new, max(largest, second[row] * step**2)
                for sample in range(len(residual)):
                    residual[sample] -= step * curvature[sample] * rows[row, sample]
        settled = largest < _TOLERANCE * (l1 + l2)
        if settled and every_row:
            return
        every_row = settled


def _solve(X: Floats, y: Ints, offset: Floats | float, beta: Floats, l1: float, l2: float) -> Floats:
    """Take Newton steps from `beta`, intercept first, in place. Return the residuals."""
    rows = np.ones((len(beta), len(y)))
    rows[1:] = X.T
    score = offset + beta @ rows
    for _ in range(_MAX_NEWTON_STEPS):
        chance, before = expit(score), score
        curvature = np.maximum(chance * (1 - chance), 1e-5) / len(y)
        _descend(rows, curvature, (y - chance) / len(y), beta, l1, l2)
        score = offset + beta @ rows
        if curvature @ (score - before) ** 2 < 100 * _TOLERANCE * (l1 + l2):
            break
    return y - expit(score)


def logistic_path(
    X: Floats, y: Ints, penalties: Floats, l1_ratio: float, offset: Floats | float = 0.0
) -> list[LinearScorer]:
    """Return glmnet's model for each of the falling `penalties`. The log odds are its score plus `offset`.

    Each is solved on a working set of genes, which grows until no gene outside it would enter.
    """
    centre, factors = X.mean(axis=0), reciprocal(spread(X, ddof=0))
    weights, intercept = np.zeros(X.shape[1]), logit(y.mean()) - np.mean(offset)

    def pulls(errors: Floats) -> Floats:
        return np.abs((errors - errors.mean()) @ X) * factors / len(y)

    pull, scorers = pulls(y - expit(offset + intercept)), []
    approach = _STEPS * pull.max() / l1_ratio  # Newton's method needs a start nearby
    for penalty in [*approach[approach > penalties[0]], *penalties]:
        l1, working = penalty * l1_ratio, weights != 0
        while True:
            working |= pull > _NEARLY * l1
            genes = np.flatnonzero(working)
            beta = np.append(intercept, weights[genes])
            values = (X.take(genes, axis=1) - centre[genes]) * factors[genes]
            pull = pulls(_solve(values, y, offset, beta, l1, penalty - l1))
            intercept, weights[genes] = beta[0], beta[1:]
            if not (pull[~working] > l1).any():
                break
        genes = genes[beta[1:] != 0]
        per_unit = weights[genes] * factors[genes]
        scorers.append(LinearScorer(genes, per_unit, intercept - per_unit @ centre[genes]))
    return scorers[-len(penalties) :]


class ElasticNetClassifier(PathClassifier):
    """Logistic regression with the elastic net (Zou and Hastie 2005, J R Stat Soc B 67:301).

    It is fitted as by glmnet (Friedman, Hastie and Tibshirani 2010, J Stat Softw 33:1), on standardised
    genes. The score is glmnet's log odds, but for a constant.

    Parameters
    ----------
    l1_ratio : the l1 share of the penalty; glmnet's alpha.
    lasso : use the l1 penalty alone, whatever `l1_ratio` is.
    penalty : glmnet's lambda; None takes the one of least deviance in inner folds.
    inner_folds : number of folds for that, and for the boundary.
    random_state : seed of the inner folds.
    """

    _setting = "penalty"
    _parameter_constraints: ClassVar[dict[str, Any]] = PathClassifier._parameter_constraints | {
        "l1_ratio": [Interval(Real, 0, 1, closed="right")],
        "lasso": ["boolean"],
        "penalty": [POSITIVE, None],
    }

    def __init__(
        self,
        l1_ratio: float = 0.5,
        lasso: bool = False,
        penalty: float | None = None,
        inner_folds: int = 5,
        random_state: int | None = 0,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.lasso = lasso
        self.penalty = penalty
        self.inner_folds = inner_folds
        self.random_state = random_state

    def _l1_share(self) -> float:
        return 1.0 if self.lasso else self.l1_ratio

    def _path(self, X: Floats, y: Ints) -> Floats:
        pull = np.abs((y - y.mean()) @ X) * reciprocal(spread(X, ddof=0)) / len(y)
        return _STEPS * max(pull.max(), 1e-6) / self._l1_share()

    def _fit_path(self, X: Floats, y: Ints, path: Floats) -> list[LinearScorer]:
        return logistic_path(X, y, path, self._l1_share())

    def _merit(self, score: Floats, y: Ints) -> float:
        return float(log_expit((2 * y - 1) * score).mean())
