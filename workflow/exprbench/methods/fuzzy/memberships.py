"""Triangular memberships of expression levels, and the strength of rules built on them."""

import numpy as np
from numba import njit

from exprbench.arrays import Floats, Ints

# Memberships this close are equal, so that centring a gene cannot move a value off a tie.
TOLERANCE = 1e-12


def quantile_knots(X: Floats, n_levels: int) -> Floats:
    """Return the values at which each level peaks, genes by levels."""
    if n_levels == 2:  # the same quantiles, without sorting
        return np.column_stack([X.min(axis=0), X.max(axis=0)])
    return np.ascontiguousarray(np.quantile(X, np.linspace(0, 1, n_levels), axis=0).T)


@njit(cache=True)
def _ramp(x: float, low: float, high: float) -> float:
    if x <= low:
        return 0.0
    return 1.0 if x >= high else (x - low) / (high - low)


@njit(cache=True)
def _membership(x: float, knots: Floats, gene: int, level: int) -> float:
    peak = knots[gene, level]
    if x <= peak:
        return 1.0 if level == 0 else _ramp(x, knots[gene, level - 1], peak)
    return 1.0 if level == knots.shape[1] - 1 else 1.0 - _ramp(x, peak, knots[gene, level + 1])


@njit(cache=True)
def strongest_levels(X: Floats, knots: Floats) -> Ints:
    """Return each value's level of highest membership, the lower one on a tie."""
    levels = np.empty(X.shape, dtype=np.int8)
    for sample in range(X.shape[0]):
        for gene in range(X.shape[1]):
            highest = -1.0
            for level in range(knots.shape[1]):
                membership = _membership(X[sample, gene], knots, gene, level)
                if membership > highest + TOLERANCE:
                    highest = membership
                    levels[sample, gene] = level
    return levels


@njit(cache=True)
def rule_strengths(rules: Ints, X: Floats, knots: Floats) -> Floats:
    """Return each rule's least membership, rules by samples. A rule holds a level, or -1, per gene."""
    strengths = np.empty((len(rules), len(X)))
    memberships = np.empty(len(X))
    strengths[:] = 1.0
    for gene in range(rules.shape[1]):
        for level in range(knots.shape[1]):
            computed = False
            for rule in range(len(rules)):
                if rules[rule, gene] != level:
                    continue
                if not computed:
                    for sample in range(len(X)):
                        memberships[sample] = _membership(X[sample, gene], knots, gene, level)
                    computed = True
                for sample in range(len(X)):
                    strengths[rule, sample] = min(strengths[rule, sample], memberships[sample])
    return strengths


def class_memberships(strengths: Floats, labels: Ints, n_classes: int) -> Floats:
    """Return the strength of each class's strongest rule, samples by classes."""
    return np.column_stack([strengths[labels == label].max(axis=0, initial=0) for label in range(n_classes)])
