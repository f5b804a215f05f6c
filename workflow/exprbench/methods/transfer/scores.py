"""The two linear scores. Both are weights on the target's scaled genes, and have unit spread there."""

from collections.abc import Sequence

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.transfer.studies import AlignedSource, Matrix, Target

_OWN_SHARE = 0.5  # of the target's size counts towards the pooled effects; it has the ridge to itself
_COVARIANCE_PENALTY = 0.03
_RIDGE_PENALTY = 0.1


def pooled_discriminant(
    target: Target, sources: Sequence[AlignedSource], counts: Floats, max_genes: int
) -> Floats:
    """Return Fisher's discriminant, with each source counting for so many samples (reversed, if negative)."""
    used = [(source, count) for source, count in zip(sources, counts, strict=True) if count]
    effects = _OWN_SHARE * target.size * target.effects + sum(
        count * source.effects for source, count in used
    )
    relevance, weights = np.abs(effects) * target.quality, np.zeros(len(effects))
    genes = largest(relevance, max_genes)
    if not len(genes):
        return weights
    relevance = relevance[genes] / np.linalg.norm(relevance[genes])

    studies: list[tuple[Target | AlignedSource, float]] = [(target, target.size), *used]
    total = sum(abs(count) for _, count in studies)
    deviations = relevance * np.vstack(
        [
            _within_classes(study.z[:, genes], study.y) * np.sqrt(abs(count) / total / len(study.y))
            for study, count in studies
        ]
    )
    weights[genes] = relevance * _solve(deviations, relevance * effects[genes], _COVARIANCE_PENALTY)
    return target.rescaled(weights)


def broad_ridge(target: Target) -> Floats:
    """Regress the label on all genes, each multiplied by its quality."""
    relevance = target.quality / (np.linalg.norm(target.quality) or 1)
    scaled = target.z * relevance
    return target.rescaled(relevance * _solve(scaled, (target.y - target.y.mean()) @ scaled, _RIDGE_PENALTY))


def largest(values: Floats, count: int) -> Ints:
    """Return the ascending positions of at most `count` of the largest positive values."""
    positive = np.flatnonzero(values > 0)
    if len(positive) <= count:
        return positive
    return np.sort(positive[np.argpartition(-values[positive], count)[:count]])


def _within_classes(z: Matrix, y: Ints) -> Floats:
    means = np.array([z[y == label].mean(axis=0) for label in range(y.max() + 1)])
    return np.subtract(z, means[y], dtype=np.float64)


def _solve(rows: Floats, right: Floats, penalty: float) -> Floats:
    """Solve `(rows' rows + penalty I) w = right`, through the smaller of the two Gram matrices."""
    identity = np.eye(min(rows.shape))
    if len(rows) >= len(right):
        return np.asarray(np.linalg.solve(rows.T @ rows + penalty * identity, right), dtype=np.float64)
    return (right - np.linalg.solve(rows @ rows.T + penalty * identity, rows @ right) @ rows) / penalty
