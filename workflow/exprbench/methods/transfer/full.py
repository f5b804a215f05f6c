"""A discriminant pooled over the target and its sources, plus a ridge regression on the target alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import held_out_threshold
from exprbench.methods.common.linear import LinearClassifier
from exprbench.methods.constraints import at_least
from exprbench.methods.context import Context
from exprbench.methods.description import Description
from exprbench.methods.source import Source
from exprbench.methods.transfer.scores import broad_ridge, pooled_discriminant
from exprbench.methods.transfer.sources import Panel, Reading, convene
from exprbench.methods.transfer.studies import Target, as_target, balanced_size

_SELF_RELIANT_SIZE = 50  # at this size, the target's own ridge counts as much as the discriminant
_NEGLIGIBLE = 1e-3  # a reading this improbable is not worth fitting


class TransferClassifier(LinearClassifier):
    """A linear classifier that borrows from other studies as far as they agree with the training set.

    One discriminant pools the effects and the covariance of target and sources. It is averaged over
    three readings (the sources are right, reversed or unrelated) by their posterior probabilities.
    A ridge regression on all the target's genes is added. The threshold aims at balanced accuracy.
    The method is this project's own, and docs/transfer.md gives it in full.

    Parameters
    ----------
    signature_genes : most genes in the discriminant.
    sources : other studies of the same question. They may measure any subset of the genes,
        but if none has more than a sliver in common with `X`, fitting raises `CannotFit`.
    random_state : seed of the inner folds that place the threshold. It does not affect the ranking.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "signature_genes": [at_least(1)],
        "sources": [list, tuple, None],
        "random_state": [at_least(0), None],
    }

    _places_boundary = True

    def __init__(
        self,
        signature_genes: int = 500,
        sources: Sequence[Source] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.signature_genes = signature_genes
        self.sources = sources
        self.random_state = random_state

    def moves_boundary(self, y: Ints) -> bool:
        return True

    def without_boundary(self) -> Self:
        self._places_boundary = False
        return self

    def prepare(self, context: Context) -> dict[str, Any]:
        return {"sources": list(context.sources)}

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        if self.sources and not hasattr(self, "feature_names_in_"):
            raise ValueError(
                "To match genes with the sources, X must be a DataFrame with symbols as columns."
            )
        panel = convene(self.sources or (), self._feature_names(), self.classes_)

        def refit(train: Ints, test: Ints) -> Floats:
            return X[test] @ self._learn(X[train], y[train], panel)[0]

        self.weights_, readings = self._learn(X, y, panel)
        self.source_weights_ = panel.shares(readings, balanced_size(y))
        self.trust_ = float(sum(map(abs, self.source_weights_.values())))
        score = X @ self.weights_
        if self._places_boundary:
            self.intercept_ = -held_out_threshold(score, y, groups, refit, self.random_state)
        else:
            self.intercept_ = -float(score.mean())

    def _learn(self, X: Floats, y: Ints, panel: Panel) -> tuple[Floats, list[Reading]]:
        """Return the weights per unit of `X`."""
        target = as_target(X, y)
        readings = panel.readings(target)
        return self._weigh_genes(target, panel, readings) * target.scale, readings

    def _weigh_genes(self, target: Target, panel: Panel, readings: Sequence[Reading]) -> Floats:
        weights = target.size / _SELF_RELIANT_SIZE * broad_ridge(target)
        for probability, counts in readings:
            if probability > _NEGLIGIBLE:
                discriminant = pooled_discriminant(target, panel.sources, counts, self.signature_genes)
                weights += probability * discriminant
        return weights

    def describe(self) -> Description:
        return replace(
            super().describe(), source_weights=self.source_weights_, settings={"trust": self.trust_}
        )
