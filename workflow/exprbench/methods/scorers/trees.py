"""The mean of some decision trees."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.scorers.base import Assessment, Scorer

LEAF = -1  # in place of a node's gene

Tree = tuple[Ints, Floats, Ints]  # each node's gene, value and child, with the root first


@dataclass(frozen=True, eq=False)
class TreeScorer(Scorer):
    """A sample goes from a node to its `child`, or to the node after that if its `gene` exceeds `value`."""

    kind = "trees"

    roots: Ints
    gene: Ints
    value: Floats  # a threshold or, in a leaf, the score
    child: Ints
    intercept: float

    @classmethod
    def of(cls, trees: list[Tree], intercept: float) -> "TreeScorer":
        """Join trees whose genes are positions in the X that was fitted."""
        sizes = [len(genes) for genes, _, _ in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        gene, value, child = map(np.concatenate, zip(*trees, strict=True))
        columns, gene[gene != LEAF] = np.unique(gene[gene != LEAF], return_inverse=True)
        return cls(columns, roots, gene, value, child + np.repeat(roots, sizes), intercept)

    def leaf_values(self, X: Floats) -> Floats:
        """Return samples by trees."""
        nodes = np.tile(self.roots, len(X))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.gene[nodes[moving]] != LEAF]):
            at = nodes[moving]
            nodes[moving] = self.child[at] + (X[moving // len(self.roots), self.gene[at]] > self.value[at])
        return self.value[nodes].reshape(len(X), len(self.roots))

    def assess(self, X: Floats) -> Assessment:
        return Assessment.from_score(self.leaf_values(X).mean(axis=1) + self.intercept)
