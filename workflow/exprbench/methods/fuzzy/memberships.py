"""Triangular memberships of expression levels, and the strength of rules built on them."""

import numpy as np

from exprbench.arrays import Floats, Ints

# Memberships this close are equal, so that centring a gene cannot move a value off a tie.
TOLERANCE = 1e-12


def quantile_knots(X: Floats, n_levels: int) -> Floats:
    """Return the values at which each level peaks, genes by levels."""
    if n_levels == 2:  # the same quantiles, without sorting
        return np.column_stack([X.min(axis=0), X.max(axis=0)])
    return np.ascontiguousarray(np.quantile(X, np.linspace(0, 1, n_levels), axis=0).T)


def _ramp(X: Floats, low: Floats, high: Floats) -> Floats:
    """Rise from 0 at `low` to 1 at `high`. Where the two are equal, step up just above them."""
    return np.divide(X - low, high - low, out=(low < X).astype(float), where=high > low).clip(0, 1)


def _level_memberships(X: Floats, knots: Floats) -> Floats:
    """Return levels by samples by genes."""
    memberships = np.ones((knots.shape[1], *X.shape))
    for level in range(1, knots.shape[1]):
        rising = _ramp(X, knots[:, level - 1], knots[:, level])
        memberships[level - 1] -= rising
        memberships[level] = rising
    return memberships


def strongest_levels(X: Floats, knots: Floats) -> Ints:
    """Return each value's level of highest membership, the lower one on a tie."""
    memberships = _level_memberships(X, knots)
    return (memberships >= memberships.max(axis=0) - TOLERANCE).argmax(axis=0).astype(np.int8)


def rule_strengths(rules: Ints, X: Floats, knots: Floats) -> Floats:
    """Return each rule's least membership, rules by samples. A rule holds a level, or -1, per gene."""
    used = (rules >= 0).any(axis=0)
    memberships = _level_memberships(X[:, used], knots[used])
    strengths = np.empty((len(rules), len(X)))
    for levels, strength in zip(rules[:, used], strengths, strict=True):
        genes = np.flatnonzero(levels >= 0)
        strength[:] = memberships[levels[genes], :, genes].min(axis=0, initial=1)
    return strengths


def class_memberships(strengths: Floats, labels: Ints, n_classes: int) -> Floats:
    """Return the strength of each class's strongest rule, samples by classes."""
    return np.column_stack([strengths[labels == label].max(axis=0, initial=0) for label in range(n_classes)])
