"""Logistic regression with stepwise selection, as SAS does it."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.special import chdtri, expit, log_expit

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.common.boundary import midpoint
from exprbench.methods.common.linear import LinearClassifier
from exprbench.methods.constraints import (
    P_VALUE,
    at_least,
)
from exprbench.stats.rank_tests import top_genes_by_rank_test
from exprbench.stats.scaling import spread, standardise

_MAX_ITERATIONS = 25


class LogisticFit(NamedTuple):
    """A maximum-likelihood fit. The design's first column is the intercept's."""

    design: Floats
    coefficients: Floats
    covariance: Floats
    separated: bool  # the likelihood has no maximum, so tests mean nothing

    def wald_statistics(self) -> Floats:
        return (self.coefficients**2 / self.covariance.diagonal())[1:]

    def score_statistics(self, X: Floats, y: Ints) -> Floats:
        """Return the score test's chi-square for adding each column; 0 if the design already spans it."""
        chance = expit(self.design @ self.coefficients)
        weighted = X * (chance * (1 - chance))[:, None]
        total, shared = np.einsum("ij,ij->j", weighted, X), self.design.T @ weighted
        information = total - np.einsum("ij,ij->j", self.covariance @ shared, shared)
        return ((y - chance) @ X) ** 2 / np.where(information > 1e-8 * total, information, np.inf)


def fit_logistic(X: Floats, y: Ints, start: Floats) -> LogisticFit:
    """Take Newton steps from `start`, halving any that lowers the likelihood."""
    design, sign, coefficients = np.column_stack([np.ones(len(y)), X]), 2.0 * y - 1, start
    margins = sign * (design @ coefficients)
    for _ in range(_MAX_ITERATIONS):
        error = expit(-margins)
        information = (design.T * (error * (1 - error))) @ design
        information.flat[:: len(start) + 1] += 1e-13 * information.trace() + 1e-100  # singular if separated
        covariance = np.linalg.inv(information)
        step = covariance @ ((sign * error) @ design)
        change = sign * (design @ step)
        if np.abs(change).max() < 1e-7:
            return LogisticFit(design, coefficients + step, covariance, bool(margins.min() > 0))
        least_allowed = log_expit(margins).sum() * (1 + 1e-10)
        while log_expit(margins + change).sum() < least_allowed:
            step, change = step / 2, change / 2
        coefficients, margins = coefficients + step, margins + change
    return LogisticFit(design, coefficients, covariance, True)


def stepwise(X: Floats, y: Ints, p_enter: float, p_stay: float) -> tuple[list[int], LogisticFit]:
    """Return the chosen columns and their fit. Stop at separation, or when a set of columns repeats."""
    to_enter, to_stay = chdtri(1, p_enter), chdtri(1, p_stay)
    chosen: list[int] = []
    seen: set[frozenset[int]] = set()
    fit = fit_logistic(X[:, chosen], y, np.zeros(1))
    while X.size and not fit.separated and frozenset(chosen) not in seen:
        seen.add(frozenset(chosen))
        wald = fit.wald_statistics()
        if chosen and wald.min() < to_stay:
            del chosen[wald.argmin()]
            start = np.zeros(len(chosen) + 1)  # the old coefficients may only make sense together
        else:
            scores = fit.score_statistics(X, y)
            scores[chosen] = 0
            if scores.max() <= to_enter:
                break
            chosen.append(int(scores.argmax()))
            start = np.append(fit.coefficients, 0)
        fit = fit_logistic(X[:, chosen], y, start)
    return chosen, fit


class StepwiseLogisticClassifier(BalancedClassifier, LinearClassifier):
    """The comparator of Vinterbo, Kim and Ohno-Machado 2005 (Bioinformatics 21:1964).

    The score is the linear predictor.

    Parameters
    ----------
    n_genes : genes kept by the rank-sum test, as for the fuzzy rules; None keeps all.
    p_enter : a gene enters when its score test's p is below this.
    p_stay : a gene leaves when its Wald test's p is above this.
    balanced : with unequal classes, move the boundary midway between them.

    Departures: genes are chosen from the training samples only. The paper names SAS but no procedure;
    this is its stepwise one. Once the classes are separated, the fit after 25 iterations is kept.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BalancedClassifier._parameter_constraints,
        "n_genes": [at_least(1), None],
        "p_enter": [P_VALUE],
        "p_stay": [P_VALUE],
    }

    def __init__(
        self, n_genes: int | None = 200, p_enter: float = 0.05, p_stay: float = 0.05, balanced: bool = True
    ) -> None:
        self.n_genes = n_genes
        self.p_enter = p_enter
        self.p_stay = p_stay
        self.balanced = balanced

    def preselect(self, X: Floats, y: Ints) -> Ints:
        return top_genes_by_rank_test(X, y, self.n_genes)

    def _threshold(self, X: Floats, y: Ints, groups: Ints | None) -> float:
        # Inner fits would mislead: the scale of a score is arbitrary once the classes are separated.
        return midpoint(self._assess(X).score, y)

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        genes = self.preselect(X, y)
        values = X.take(genes, axis=1)
        # Standard units change no test, and keep the Newton steps well conditioned.
        chosen, fit = stepwise(standardise(values, ddof=0), y, self.p_enter, self.p_stay)
        weights = fit.coefficients[1:] / spread(values[:, chosen], ddof=0)
        self.weights_ = np.zeros(X.shape[1])
        self.weights_[genes[chosen]] = weights
        self.intercept_ = float(fit.coefficients[0] - weights @ values[:, chosen].mean(axis=0))
