"""Items, the (gene, interval) pairs from which rules are built, and rules as arrays of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Bools, Floats, Ints
from exprbench.methods.rule_learning.ebd import Cuts

NO_ITEM = -1


class Items(NamedTuple):
    """Item i holds when `low[i] <= X[:, columns[i]] < high[i]`. Sorted by column, then interval."""

    columns: Ints
    low: Floats
    high: Floats

    @classmethod
    def from_cuts(cls, cuts: Cuts) -> "Items":
        """Make an item of every interval of the columns that have a cut."""
        columns, first, n_cuts = np.unique(cuts.columns, return_index=True, return_counts=True)
        return cls(
            np.repeat(columns, n_cuts + 1),
            np.insert(cuts.values, first, -np.inf),
            np.insert(cuts.values, first + n_cuts, np.inf),
        )

    def take(self, chosen: Ints | Bools) -> "Items":
        return Items(self.columns[chosen], self.low[chosen], self.high[chosen])

    def of_column(self, column: int) -> range:
        """Return a column's items; there are none when it has no cut."""
        return range(*np.searchsorted(self.columns, [column, column + 1]))

    def holding(self, X: Floats) -> Bools:
        """Return where each item holds, samples by items."""
        values = X.take(self.columns, axis=1)
        return (self.low <= values) & (values < self.high)


class Rules(NamedTuple):
    """Rules as parallel arrays."""

    items: Ints  # a row per rule: ascending items, then NO_ITEM
    labels: Ints
    priors: Ints  # the number of the prior that each rule is or specialises, or -1

    @classmethod
    def for_both_classes(cls, items: Ints, priors: Ints) -> "Rules":
        """Make two rules of each row of `items`, one for each class."""
        return cls(np.repeat(items, 2, axis=0), np.tile([0, 1], len(items)), np.repeat(priors, 2))

    @classmethod
    def join(cls, batches: Sequence["Rules"], width: int = 1) -> "Rules":
        """Concatenate batches, padding their rows to at least `width` items."""
        width = max([width, *(batch.items.shape[1] for batch in batches)])
        none = np.empty(0, dtype=np.int64)
        labels = np.concatenate([none, *(batch.labels for batch in batches)])
        items, start = np.full((len(labels), width), NO_ITEM), 0
        for batch in batches:
            items[start : start + len(batch.items), : batch.items.shape[1]] = batch.items
            start += len(batch.items)
        return cls(items, labels, np.concatenate([none, *(batch.priors for batch in batches)]))

    def take(self, chosen: Ints | Bools | slice) -> "Rules":
        return Rules(self.items[chosen], self.labels[chosen], self.priors[chosen])

    def lengths(self) -> Ints:
        return (self.items != NO_ITEM).sum(axis=1)

    def distinct(self) -> Ints:
        """Return the position of each rule's first occurrence, ordered by items and then class."""
        keys = np.column_stack([self.items, self.labels])
        order = np.lexsort(keys.T[::-1])
        return order[np.diff(keys[order], axis=0, prepend=NO_ITEM - 1).any(axis=1)]
