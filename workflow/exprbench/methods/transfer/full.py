"""Ridge regression on genes scaled by their effects, pooled over the target and its sources."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.model import Model
from exprbench.methods.source import Source


def _standardise(X: Floats) -> tuple[Floats, Floats]:
    spread = X.std(axis=0)
    spread[spread < 1e-9] = np.inf
    return (X - X.mean(axis=0)) / spread, spread


def _effects(Z: Floats, y: Ints) -> Floats:
    return Z.T @ (y - y.mean()) / (len(y) * y.std())


class TransferClassifier(Classifier):
    """Ridge regression on the genes with the largest pooled effects."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "max_genes": [Interval(Integral, 1, None, closed="left")],
        "sources": [list, tuple, None],
    }

    def __init__(self, max_genes: int = 200, sources: Sequence[Source] | None = None) -> None:
        self.max_genes = max_genes
        self.sources = sources

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        Z, spread = _standardise(X)
        own = _effects(Z, y)
        pooled, size = own * len(y), np.full(len(own), float(len(y)))
        self.source_weights_ = {}
        for source in self.sources or ():
            theirs = _effects(_standardise(source.expression.to_numpy(float))[0], source.codes(self.classes_))
            aligned = pd.Series(theirs, source.expression.columns).reindex(self._feature_names()).to_numpy()
            effects = np.nan_to_num(aligned)
            weight = max(float(own @ effects / (np.linalg.norm(own) * np.linalg.norm(effects) + 1e-12)), 0.0)
            pooled += weight * len(source.expression) * effects
            size += weight * len(source.expression) * np.isfinite(aligned)
            self.source_weights_[source.name] = weight
        pooled /= np.sqrt(size)
        top = np.argsort(-np.abs(pooled), kind="stable")[: self.max_genes]
        scale = np.abs(pooled[top]) / (np.linalg.norm(pooled[top]) + 1e-12)
        scaled = Z[:, top] * scale
        dual = np.linalg.solve(scaled @ scaled.T + np.eye(len(y)), y - y.mean())
        self.coef_ = np.zeros(X.shape[1])
        self.coef_[top] = scaled.T @ dual * scale / spread[top]
        score = X @ self.coef_
        self.intercept_ = -float(score[y == 0].mean() + score[y == 1].mean()) / 2

    def _assess(self, X: Floats) -> Assessment:
        return Assessment.from_score(X @ self.coef_ + self.intercept_)

    def describe(self) -> Model:
        used = np.flatnonzero(self.coef_)
        weights = dict(zip(self._feature_names()[used], self.coef_[used].tolist(), strict=True))
        return Model(tuple(weights), weights, self.intercept_, source_weights=self.source_weights_)
