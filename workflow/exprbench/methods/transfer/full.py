"""A blend of three linear scores: the target's signature, the sources' models and all genes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import held_out_threshold
from exprbench.methods.common.linear import LinearClassifier
from exprbench.methods.constraints import (
    at_least,
)
from exprbench.methods.context import Context
from exprbench.methods.description import Description
from exprbench.methods.source import Source, related_sources
from exprbench.methods.transfer.ridge import ZScored, z_scored
from exprbench.methods.transfer.sources import AlignedSource, SourcePrior, align_source, pool_sources
from exprbench.stats.scaling import reciprocal

# The target's own effects count as much as the sources' at this size: studies differ by about 0.1 per gene.
_SELF_RELIANT_SIZE = 100
_BROAD_PENALTY = 0.1


class TransferClassifier(LinearClassifier):
    """A linear classifier that borrows from other studies as far as they agree with the training set.

    The score is `signature + trust * borrowed + (1 - trust) * broad`, three ridge regressions:
    on the target, with the genes whose effects are largest over target and sources; on the sources;
    and on the target with all genes. Without sources, trust is 0. The threshold aims at balanced
    accuracy. The method is this project's own, and docs/transfer.md gives it in full.

    Parameters
    ----------
    signature_genes : most genes in the signature, and in each source's model.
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
        sources = self.sources or ()
        if sources and not hasattr(self, "feature_names_in_"):
            raise ValueError(
                "To match genes with the sources, X must be a DataFrame with symbols as columns."
            )
        aligned = [
            align_source(source, self.feature_names_in_, self.classes_, self.signature_genes)
            for source in sources
        ]
        n_shared = [int(source.measured.sum()) for source in aligned]
        related_sources(sources, n_shared, X.shape[1])
        self.weights_, prior = self._learn(X, y, aligned)
        self.trust_ = prior.trust
        self.source_weights_ = {
            source.name if shared else f"{source.name} (no gene in common)": share
            for source, shared, share in zip(sources, n_shared, prior.shares.tolist(), strict=True)
        }
        placed = self._threshold(X, y, groups, aligned) if self._places_boundary else X.mean(axis=0) @ self.weights_
        self.intercept_ = -float(placed)

    def _threshold(self, X: Floats, y: Ints, groups: Ints | None, aligned: Sequence[AlignedSource]) -> float:
        def refit(train: Ints, test: Ints) -> Floats:
            return X[test] @ self._learn(X[train], y[train], aligned)[0]

        return held_out_threshold(X @ self.weights_, y, groups, refit, self.random_state)

    def _learn(self, X: Floats, y: Ints, aligned: Sequence[AlignedSource]) -> tuple[Floats, SourcePrior]:
        """Return the weights per unit of `X`."""
        target, spread = z_scored(X, y)
        # Genes that barely vary are mostly noise, which z-scores would inflate.
        quality = spread * reciprocal(spread + np.median(spread))
        prior = pool_sources(target, aligned, quality, self.signature_genes)
        own_share = target.size / (target.size + _SELF_RELIANT_SIZE)
        prior = prior._replace(trust=(1 - own_share) * prior.trust)
        effects = own_share * target.effects() + (1 - own_share) * prior.effects
        signature = target.rescaled(target.signature(effects, self.signature_genes, quality))
        broad = target.rescaled(target.ridge(quality, _BROAD_PENALTY))
        return self._blend(target, signature, prior, broad) * reciprocal(spread), prior

    def _blend(self, target: ZScored, signature: Floats, prior: SourcePrior, broad: Floats) -> Floats:
        """Return the final weights, per standard deviation."""
        return signature + prior.trust * prior.weights + (1 - prior.trust) * broad

    def describe(self) -> Description:
        return replace(
            super().describe(), source_weights=self.source_weights_, settings={"trust": self.trust_}
        )
