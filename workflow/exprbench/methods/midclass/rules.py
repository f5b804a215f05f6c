"""Each class's itemsets as rules, and the scores that they give."""

from typing import NamedTuple

import numpy as np

from exprbench.arrays import Bools, Floats, Ints
from exprbench.methods.midclass.itemsets import count_holders, maximal_itemsets


class Rules(NamedTuple):
    """Rules by genes, holding an item or -1, and each rule's class."""

    itemsets: Ints
    labels: Ints

    @property
    def lengths(self) -> Ints:
        return (self.itemsets >= 0).sum(axis=1)

    def take(self, rows: Ints | Bools) -> "Rules":
        return Rules(self.itemsets[rows], self.labels[rows])

    def confidences(self, samples: Ints, y: Ints) -> Floats:
        """Return the share of each rule's class among the samples that hold all of its items."""
        in_0, in_1 = (count_holders(self.itemsets, samples[y == label]) for label in (0, 1))
        return np.where(self.labels == 1, in_1, in_0) / (in_0 + in_1)

    def reach(self, samples: Ints, y: Ints) -> float:
        """Return the least share of a class that has an item from one of its rules of several items."""
        shares = []
        for label in (0, 1):
            itemsets = self.itemsets[(self.labels == label) & (self.lengths > 1)]
            shares.append(np.isin(samples[y == label], itemsets[itemsets >= 0]).any(axis=1).mean())
        return min(shares)

    def restricted_to(self, genes: Bools) -> "Rules":
        """Delete all other genes, and the rules that are then empty or repeated."""
        rules = Rules(np.where(genes, self.itemsets, np.int32(-1)), self.labels)
        table = np.column_stack([rules.itemsets, rules.labels.astype(np.int32)])
        firsts = np.unique(table.view(f"V{table.strides[0]}"), return_index=True)[1]
        return rules.take(np.sort(firsts[rules.lengths[firsts] > 0]))

    def item_weights(self, n_items: int, variant: int) -> Floats:
        """Return what each item adds to each class's score."""
        per_item = match_values(self.itemsets.shape[1], variant)[self.lengths]
        weights = np.zeros((2, n_items))
        for label in (0, 1):
            own = self.labels == label
            rule, gene = np.nonzero((self.itemsets >= 0) & own[:, None])
            totals = np.bincount(self.itemsets[rule, gene], per_item[rule], minlength=n_items)
            weights[label] = totals / max(own.sum(), 1)
        return weights


def match_values(max_length: int, variant: int) -> Floats:
    """Return what one matched item is worth in a rule of length 0, 1, ..."""
    lengths = np.arange(1, max_length + 1)
    return np.concatenate([[0], (np.log(lengths) if variant == 1 else 1) / lengths])


def mine_rules(
    samples: Ints, y: Ints, min_support: float, min_confidence: float, budget: int
) -> Rules | None:
    """Return the confident maximal itemsets of both classes, or None if a class exceeds the budget."""
    by_class = []
    for label in (0, 1):
        own = samples[y == label]
        min_count = max(1, int(min_support * len(own) + 1e-9))  # 0.29 * 100 is just under 29
        itemsets = maximal_itemsets(own, min_count, budget)
        if itemsets is None:
            return None
        by_class.append(itemsets)
    rules = Rules(np.concatenate(by_class), np.repeat([0, 1], [len(itemsets) for itemsets in by_class]))
    return rules.take(rules.confidences(samples, y) >= min_confidence)
