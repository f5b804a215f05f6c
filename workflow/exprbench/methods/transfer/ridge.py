"""Gene effects and relevance-scaled ridge regression: what is fitted to the target and each source alike."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exprbench.arrays import Floats, Ints
from exprbench.stats.scaling import reciprocal, spread

_SIGNATURE_PENALTY = 3.0


class ZScored(NamedTuple):
    """Z-scores, samples by genes, and labels 0 and 1. A constant or unmeasured gene is all zeros."""

    z: NDArray[np.floating[Any]]
    y: Ints

    @property
    def size(self) -> float:
        """The size of a balanced study that measures an effect as precisely as this one."""
        return float(4 * len(self.y) * self.y.var())

    def effects(self) -> Floats:
        """Return each gene's correlation with the label, on Fisher's scale."""
        contrast = (self.y - self.y.mean()) / (self.y.std() * len(self.y))
        correlations = (contrast.astype(self.z.dtype) @ self.z).astype(np.float64)
        return np.arctanh(0.99 * correlations.clip(-1, 1))

    def agreement(self, weights: Floats) -> float:
        """Return the correlation between the label and a linear score."""
        return correlation(self.z @ weights, self.y)

    def rescaled(self, weights: Floats) -> Floats:
        """Rescale weights so that their score has a standard deviation of 1 here."""
        deviation = (self.z @ weights).std()
        return weights / deviation if deviation > 1e-9 * np.abs(weights).max() else np.zeros_like(weights)

    def ridge(self, relevance: Floats, penalty: float, max_genes: int | None = None) -> Floats:
        """Regress the label on the most relevant genes, each multiplied by its relevance.

        The relevances are brought to unit length, so a penalty of 1 equals one sample's share of the data.
        """
        weights = np.zeros(len(relevance))
        if not relevance.any():
            return weights
        genes = slice(None) if max_genes is None else largest(relevance, max_genes)
        scale = relevance[genes] / np.linalg.norm(relevance[genes])
        scaled = self.z[:, genes] * scale
        scaled -= scaled.mean(axis=0)
        response = self.y - self.y.mean()
        if len(scaled) <= len(scale):
            solution = _solve(scaled @ scaled.T, response, penalty) @ scaled
        else:
            solution = _solve(scaled.T @ scaled, response @ scaled, penalty)
        weights[genes] = scale * solution
        return weights

    def signature(self, effects: Floats, max_genes: int, quality: Floats | float = 1.0) -> Floats:
        """Fit the genes with the largest effects."""
        return self.ridge(np.abs(emphasised(effects)) * quality, _SIGNATURE_PENALTY, max_genes)


def _solve(gram: Floats, right: Floats, penalty: float) -> Floats:
    return np.asarray(np.linalg.solve(gram + penalty * np.eye(len(gram)), right), dtype=np.float64)


def emphasised(effects: Floats) -> Floats:
    """Cube the effects: a selection of the strong genes that needs no threshold."""
    return effects * effects * effects


def largest(values: Floats, count: int) -> Ints:
    """Return the ascending positions of at most `count` of the largest positive values."""
    positive = np.flatnonzero(values > 0)
    if len(positive) <= count:
        return positive
    return np.sort(positive[np.argpartition(-values[positive], count)[:count]])


def correlation(score: Floats, y: Ints) -> float:
    """Return Pearson's correlation, or 0 for a constant score."""
    return float(np.corrcoef(score, y)[0, 1]) if np.ptp(score) > 0 else 0.0


def z_scored(X: NDArray[np.floating[Any]], y: Ints) -> tuple[ZScored, Floats]:
    """Return the z-scores, and each gene's standard deviation, which is 0 for a constant gene."""
    spreads, z = spread(X, ddof=0), X - X.mean(axis=0)
    z *= reciprocal(spreads).astype(z.dtype)
    return ZScored(z, y), spreads
