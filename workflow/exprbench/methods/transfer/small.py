"""The transfer model, condensed into a scorecard of a few genes."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from exprbench.arrays import Floats
from exprbench.methods.constraints import (
    at_least,
)
from exprbench.methods.source import Source
from exprbench.methods.transfer.full import TransferClassifier
from exprbench.methods.transfer.scores import largest
from exprbench.methods.transfer.sources import Panel, Reading
from exprbench.methods.transfer.studies import Target

_CANDIDATES_PER_GENE = 8
# Any few genes can reproduce a few samples' scores, so their correlations are believed only in part.
_SHRINKAGE = 0.8


def condense(z: Floats, weights: Floats, max_genes: int) -> Floats:
    """Return weights on at most `max_genes` genes whose score imitates that of `weights`.

    Genes are added one at a time, each the one that most reduces `(v - w)' C (v - w)`,
    where C is the correlation matrix of the samples, shrunk towards the identity.
    """
    candidates = largest(np.abs(weights), _CANDIDATES_PER_GENE * max_genes)
    columns, believed = z[:, candidates], (1 - _SHRINKAGE) / len(z)
    gram = believed * columns.T @ columns + _SHRINKAGE * np.eye(len(candidates))
    wanted = believed * (z @ weights) @ columns + _SHRINKAGE * weights[candidates]

    # A Cholesky factor of the chosen genes grows row by row, and gives what each other gene would add.
    factor = np.zeros((min(max_genes, len(candidates)), len(candidates)))
    unexplained, variance = wanted.copy(), gram.diagonal().copy()
    chosen = np.zeros(len(candidates), dtype=bool)
    for row in factor:
        best = np.where(chosen, -1, unexplained**2 / np.where(chosen, 1, variance)).argmax()
        row[:] = (gram[best] - factor[:, best] @ factor) / np.sqrt(variance[best])
        unexplained -= row * unexplained[best] / row[best]
        variance -= row**2
        chosen[best] = True
    condensed = np.zeros(len(weights))
    condensed[candidates[chosen]] = np.linalg.solve(gram[np.ix_(chosen, chosen)], wanted[chosen])
    return condensed


class SmallTransferClassifier(TransferClassifier):
    """A scorecard: the few genes and weights that best imitate `TransferClassifier`'s score.

    Parameters
    ----------
    max_genes : most genes on the scorecard.
    signature_genes, sources, random_state : as in `TransferClassifier`.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **TransferClassifier._parameter_constraints,
        "max_genes": [at_least(1)],
    }

    def __init__(
        self,
        max_genes: int = 25,
        signature_genes: int = 500,
        sources: Sequence[Source] | None = None,
        random_state: int | None = 0,
    ) -> None:
        super().__init__(signature_genes, sources, random_state)
        self.max_genes = max_genes

    def _weigh_genes(self, target: Target, panel: Panel, readings: Sequence[Reading]) -> Floats:
        return condense(target.z, super()._weigh_genes(target, panel, readings), self.max_genes)
