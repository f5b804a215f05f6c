"""A published signature, scored as it stands."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.data.gene_list import as_measured
from exprbench.errors import CannotFit
from exprbench.methods.base import Classifier
from exprbench.methods.common.boundary import midpoint
from exprbench.methods.description import Description
from exprbench.methods.scorers.linear import LinearScorer

Gene = str | int  # YAML reads an Entrez id as a number
_MOST_NAMED = 20


class SignatureClassifier(Classifier):
    """A fixed score. The training labels place only its boundary, midway between the classes' means.

    A gene is a column as written, or else an older symbol or an Entrez or Ensembl id of one.

    Parameters
    ----------
    up, down : genes that are higher, and lower, in class 1. The score is the difference of their means.
    weights : instead of those, a weight for each gene. The score is the weighted sum.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "up": [list, tuple, None],
        "down": [list, tuple, None],
        "weights": [dict, None],
    }

    def __init__(
        self,
        up: Sequence[Gene] | None = None,
        down: Sequence[Gene] | None = None,
        weights: Mapping[Gene, float] | None = None,
    ) -> None:
        self.up = up
        self.down = down
        self.weights = weights

    def _check_together(self) -> None:
        if bool(self.up or self.down) == bool(self.weights):
            raise ValueError(
                "a signature needs either lists of genes, as in params: {up: [GBP5, DUSP3], down: [KLF2]}, "
                "or weights, as in params: {weights: {GBP5: 0.5, KLF2: -1}}."
            )
        for gene in self._listed():
            if isinstance(gene, bool) or not isinstance(gene, str | int | np.integer):
                raise ValueError(f"{gene!r} in the signature is not a gene's name; put the name in quotes.")
        if both := set(map(str, self.up or ())) & set(map(str, self.down or ())):
            raise ValueError(f"{min(both)} is in both up and down.")
        for gene, weight in (self.weights or {}).items():
            if isinstance(weight, bool) or not isinstance(weight, Real) or not np.isfinite(float(weight)):
                raise ValueError(f"the weight of {gene} must be a number, not {weight!r}.")

    def _listed(self) -> list[Gene]:
        return [*(self.up or ()), *(self.down or ()), *(self.weights or ())]

    def _match(self, features: Sequence[str]) -> tuple[dict[int, float], tuple[str, ...]]:
        """Return the weights by position among the `features`, and the genes that are not there."""
        names, columns = tuple(dict.fromkeys(map(str, self._listed()))), pd.Index(features, dtype=object)
        found = columns.get_indexer(pd.Index(as_measured(names, columns), dtype=object))
        position = dict(zip(names, found.tolist(), strict=True))
        unmeasured = tuple(name for name in names if position[name] < 0)
        if 2 * len(unmeasured) > len(names):
            shown = ", ".join(unmeasured[:_MOST_NAMED]) + (", ..." if len(unmeasured) > _MOST_NAMED else "")
            raise CannotFit(
                f"{len(unmeasured)} of the signature's {len(names)} genes are not measured: {shown}"
            )
        weights: dict[int, float] = defaultdict(float)
        for gene, weight in (self.weights or {}).items():
            weights[position[str(gene)]] += weight
        for genes, sign in ((self.up, 1), (self.down, -1)):
            measured = {position[str(gene)] for gene in genes or ()} - {-1}
            for column in measured:
                weights[column] += sign / len(measured)
        return {column: weights[column] for column in sorted(weights) if column >= 0}, unmeasured

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        found, self.unmeasured_ = self._match(self._feature_names().tolist())
        genes, weights = np.array(list(found)), np.array(list(found.values()))
        self.scorer_ = LinearScorer(genes, weights, -midpoint(X[:, genes] @ weights, y))

    def scorer(self) -> LinearScorer:
        return self.scorer_

    def describe(self) -> Description:
        check_is_fitted(self)
        names = self._feature_names()[self.scorer_.columns]
        weights = dict(zip(names, self.scorer_.weights.tolist(), strict=True))
        return Description(tuple(weights), weights, self.scorer_.intercept, unmeasured=self.unmeasured_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # it learns nothing
        return tags
