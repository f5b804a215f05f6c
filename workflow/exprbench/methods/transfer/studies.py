"""The target and its sources in one form: scaled values on the target's genes, and each gene's effect."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from exprbench.arrays import Floats, Ints
from exprbench.methods.source import Source
from exprbench.stats.folds import stratified_folds
from exprbench.stats.scaling import reciprocal, spread, standardise

Matrix = NDArray[np.floating[Any]]

_VARIANCE_PRIOR = 4  # samples' worth of belief that a target gene has the median variance


class Target(NamedTuple):
    """Training samples. Without labels, `y` is all zeros, and so are the size and the effects."""

    z: Floats  # centred values times `scale`
    y: Ints
    scale: Floats
    quality: Floats  # from 0 to 1; genes that barely vary are mostly noise, which scaling inflates
    effects: Floats
    size: float

    def rescaled(self, weights: Floats) -> Floats:
        """Rescale weights so that their score has a standard deviation of 1 here."""
        deviation = (self.z @ weights).std()
        return weights / deviation if deviation > 1e-9 * np.abs(weights).max() else np.zeros_like(weights)


class AlignedSource(NamedTuple):
    """A source on the target's genes. Nothing here depends on the target's samples."""

    z: Matrix  # a constant or unmeasured gene is all zeros
    y: Ints
    effects: Floats
    size: float  # samples of one group and class count once
    skill: float  # its agreement with itself, by cross-validation
    n_shared: int


def balanced_size(y: Ints) -> float:
    """Return the size of a balanced study that measures an effect as precisely as one with these labels."""
    return float(4 * len(y) * y.var())


def effects_of(z: Matrix, y: Ints) -> Floats:
    """Return each standardised column's correlation with the label."""
    contrast = (y - y.mean()) / ((y.std() or 1) * len(y))
    return (contrast.astype(z.dtype) @ z).astype(np.float64)


def signature(effects: Floats) -> Floats:
    """Cube the effects: a selection of the strong genes that needs no threshold."""
    return effects * effects * effects


def agreement(z: Matrix, y: Ints, signatures: Floats) -> Floats:
    """Return the correlation between a study's labels and the score that each signature gives."""
    return effects_of(standardise((z @ signatures.T.astype(z.dtype)).astype(np.float64), ddof=0), y)


def as_target(X: Floats, y: Ints) -> Target:
    variances = spread(X, ddof=0) ** 2
    spreads = np.sqrt(
        (len(X) * variances + _VARIANCE_PRIOR * np.median(variances)) / (len(X) + _VARIANCE_PRIOR)
    )
    scale = reciprocal(spreads) * (variances > 0)
    z = X - X.mean(axis=0)
    z *= scale
    quality = (spreads * reciprocal(spreads + np.median(spreads))) ** 2 * (variances > 0)
    return Target(z, y, scale, quality, effects_of(z, y), balanced_size(y))


_aligned_sources: WeakKeyDictionary[Source, tuple[tuple[Any, ...], AlignedSource]] = WeakKeyDictionary()


def align_source(source: Source, genes: NDArray[np.object_], classes: NDArray[Any]) -> AlignedSource:
    """Align a source with the target's genes, once for all folds."""
    key = (genes.tolist(), classes.tolist())
    if source not in _aligned_sources or _aligned_sources[source][0] != key:
        z, y, groups = (
            standardise(source.values_of(genes, np.float32), ddof=0),
            source.codes(classes),
            source.group_codes(),
        )
        independent_share = 1 if groups is None else len(np.unique(2 * groups + y)) / len(y)
        size, n_shared = independent_share * balanced_size(y), int(z.any(axis=0).sum())
        aligned = AlignedSource(z, y, effects_of(z, y), size, _skill(z, y, groups), n_shared)
        _aligned_sources[source] = key, aligned
    return _aligned_sources[source][1]


def _skill(z: Matrix, y: Ints, groups: Ints | None) -> float:
    held_out = np.zeros((len(y), 1))
    for train, test in stratified_folds(y, groups, 5, np.random.default_rng(0)):
        score = z @ signature(effects_of(z[train], y[train])).astype(z.dtype)
        held_out[test, 0] = (score[test] - score[train].mean()) / (score[train].std() or 1.0)
    return float(effects_of(standardise(held_out, ddof=0), y)[0])
