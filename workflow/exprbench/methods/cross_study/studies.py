"""The target and its sources on one list of genes, and the estimator that learns from them together."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.common.linear import LinearClassifier
from exprbench.methods.context import Context
from exprbench.methods.description import Description
from exprbench.methods.source import Source, related_sources
from exprbench.stats.scaling import reciprocal, spread


class AlignedStudy(NamedTuple):
    """Z-scores of the target's genes. A constant or unmeasured gene is all zeros."""

    z: NDArray[np.float32]
    y: Ints
    groups: Ints
    offset: Floats  # each sample's log odds before any gene is weighed
    spreads: Floats  # of the genes' log values

    @classmethod
    def of(cls, values: Floats, y: Ints, groups: Ints | None) -> "AlignedStudy":
        spreads, offset = spread(values), np.full(len(y), logit(y.mean()))
        z = (values - values.mean(axis=0)).astype(np.float32, order="C")
        z *= reciprocal(spreads).astype(np.float32)
        return cls(z, y, np.arange(len(y)) if groups is None else groups, offset, spreads)

    def take(self, rows: Ints) -> "AlignedStudy":
        return AlignedStudy(self.z[rows], self.y[rows], self.groups[rows], self.offset[rows], self.spreads)

    def score(self, weights: Floats) -> Floats:
        return (self.z @ weights.astype(np.float32)).astype(np.float64)


@dataclass
class AlignedSources:
    """The sources that share enough genes with the target, and what was learnt from them alone."""

    names: list[str]
    studies: list[AlignedStudy]
    _learnt: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, learn: Callable[..., Any], *settings: Hashable) -> Any:
        """Return `learn(studies, *settings)`, which all folds share."""
        if (learn, settings) not in self._learnt:
            self._learnt[learn, settings] = learn(self.studies, *settings)
        return self._learnt[learn, settings]


_aligned: WeakKeyDictionary[Source, tuple[tuple[Any, ...], AlignedSources]] = WeakKeyDictionary()


def _align(sources: Sequence[Source], genes: NDArray[np.object_], classes: NDArray[Any]) -> AlignedSources:
    key = ([ref(source) for source in sources], genes.tolist(), classes.tolist())
    if sources[0] not in _aligned or _aligned[sources[0]][0] != key:
        n_shared = [len(source.expression.columns.intersection(genes)) for source in sources]
        related = related_sources(sources, n_shared, len(genes))
        studies = [_align_one(source, genes, classes) for source in related]
        _aligned[sources[0]] = key, AlignedSources([source.name for source in related], studies)
    return _aligned[sources[0]][1]


def _align_one(source: Source, genes: NDArray[np.object_], classes: NDArray[Any]) -> AlignedStudy:
    study = AlignedStudy.of(source.values_of(genes, np.float64), source.codes(classes), source.group_codes())
    return study._replace(spreads=spread(source.log_values.reindex(columns=genes, fill_value=0.0)))


class CrossStudyClassifier(BalancedClassifier, LinearClassifier):
    """A linear score, learnt from genes that are z-scored within each study. A subclass writes `_learn`."""

    _parameter_constraints: ClassVar[dict[str, Any]] = BalancedClassifier._parameter_constraints | {
        "sources": [list, tuple, None]
    }
    sources: Sequence[Source] | None

    @abstractmethod
    def _learn(self, target: AlignedStudy, sources: AlignedSources) -> tuple[Floats, Floats]:
        """Return the genes' weights per standard deviation, and the studies' weights, the target's last."""

    def prepare(self, context: Context) -> dict[str, Any]:
        return {"sources": list(context.sources)}

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        sources, target = self._aligned_sources(), AlignedStudy.of(X, y, groups)
        self.settings_: dict[str, float] = {}
        weights, by_study = self._learn(target, sources)
        self.weights_ = weights * reciprocal(target.spreads)
        self.intercept_ = -float(X.mean(axis=0) @ self.weights_)
        shares = by_study[:-1] / (by_study.sum() or 1)
        self.source_weights_ = {source.name: 0.0 for source in self.sources or ()}
        self.source_weights_ |= zip(sources.names, shares.tolist(), strict=True)

    def _aligned_sources(self) -> AlignedSources:
        if not self.sources:
            return AlignedSources([], [])
        if not hasattr(self, "feature_names_in_"):
            raise ValueError("To match the sources' genes, X must be a DataFrame with symbols as columns.")
        return _align(self.sources, self.feature_names_in_, self.classes_)

    def describe(self) -> Description:
        return replace(super().describe(), source_weights=self.source_weights_, settings=self.settings_)
