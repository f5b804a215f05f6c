"""The transfer model as a scorecard of a few genes."""

from collections.abc import Sequence

from exprbench.methods.source import Source
from exprbench.methods.transfer.full import TransferClassifier


class SmallTransferClassifier(TransferClassifier):
    """The transfer model on at most 25 genes."""

    def __init__(self, max_genes: int = 25, sources: Sequence[Source] | None = None) -> None:
        super().__init__(max_genes, sources)
