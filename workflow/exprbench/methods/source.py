"""Another study that a transfer method may learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from exprbench.arrays import Ints
from exprbench.stats.overlap import is_sliver, require_overlap


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A labelled study: samples by gene symbols, and class labels spelt as in the target's `y`.

    Sources never change, so clones of an estimator share them, and what a method derives
    from a source alone can be kept between folds in a `WeakKeyDictionary`.
    """

    name: str
    expression: pd.DataFrame
    labels: ArrayLike
    read_log_values: Callable[[], pd.DataFrame] | None = None
    groups: ArrayLike | None = None  # each sample's patient, say; folds within the source keep them whole

    @cached_property
    def log_values(self) -> pd.DataFrame:
        """`expression` before it was z-scored, where that is known."""
        if self.read_log_values is None:
            return self.expression
        return self.read_log_values().loc[self.expression.index]

    def codes(self, classes: NDArray[Any]) -> Ints:
        """Return each sample's position in the target's sorted `classes`."""
        labels = np.asarray(self.labels)
        # `cross_val_predict` numbers the target's classes in sorted order, but leaves the sources' as text.
        if classes.tolist() == [0, 1] and labels.dtype.kind in "OU":
            labels = np.unique(labels, return_inverse=True)[1]
        if set(labels.tolist()) != set(classes.tolist()) or len(labels) != len(self.expression):
            raise ValueError(f"Source {self.name} needs one label per sample, using the classes {classes}.")
        return np.searchsorted(classes, labels)

    def group_codes(self) -> Ints | None:
        """Return each sample's group as a number. A sample without a group is its own."""
        if self.groups is None:
            return None
        codes = pd.factorize(np.asarray(self.groups))[0]
        if len(codes) != len(self.expression):
            raise ValueError(f"Source {self.name} needs one group per sample.")
        return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)

    def values_of(self, genes: NDArray[np.object_], dtype: type[np.floating[Any]]) -> NDArray[Any]:
        """Return samples by the target's `genes`, with zeros for those that it does not measure."""
        columns = self.expression.columns
        if not columns.is_unique:
            raise ValueError(f"Source {self.name} has a repeated gene: {columns[columns.duplicated()][0]}.")
        values = self.expression.reindex(columns=genes, fill_value=0.0).to_numpy(dtype=dtype)
        if not np.isfinite(values).all():
            raise ValueError(
                f"Source {self.name} has missing or infinite values. Impute or drop those genes."
            )
        return values

    def n_shared(self, genes: pd.Index) -> int:
        """Return how many of these distinct genes it measures."""
        return int((genes.get_indexer(self.expression.columns) >= 0).sum())

    def __deepcopy__(self, memo: dict[int, Any]) -> "Source":
        return self

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


def related_sources(sources: Sequence[Source], n_shared: Sequence[int], n_genes: int) -> list[Source]:
    """Return the sources that share more than a sliver of the target's genes, or raise `CannotFit`."""
    counts = [(shared, n_genes, s.expression.shape[1]) for s, shared in zip(sources, n_shared, strict=True)]
    related = [source for source, count in zip(sources, counts, strict=True) if not is_sliver(*count)]
    if sources and not related:
        require_overlap(*max(counts), ", ".join(source.name for source in sources))
    return related
