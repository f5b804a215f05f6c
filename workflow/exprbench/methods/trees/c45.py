"""The C4.5 decision tree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.special import entr, ndtri, xlogy
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.constraints import (
    Interval,
    at_least,
)
from exprbench.methods.description import Condition, Description, Rule
from exprbench.methods.scorers.trees import LEAF, TreeScorer
from exprbench.methods.trees.kernels import GAIN_TOLERANCE, best_entropy_cuts, rank_genes

_AVERAGE_GAIN_SLACK = 1e-3  # bits
_PRUNING_SLACK = 0.1  # estimated errors that a smaller tree may add


class Leaf(NamedTuple):
    """The training samples that end here."""

    negatives: int
    positives: int

    @property
    def score(self) -> float:
        """Laplace's estimate of the share of positives, less one half."""
        return (self.positives + 1) / (sum(self) + 2) - 0.5


@dataclass(frozen=True)
class Branch:
    """Samples at or under the threshold go `below`."""

    gene: int
    threshold: float
    below: "Leaf | Branch"
    above: "Leaf | Branch"


def pessimistic_errors(leaf: Leaf, confidence: float) -> float:
    """Return the upper confidence limit of a leaf's number of errors."""
    size, errors = sum(leaf), min(leaf)
    if errors == 0:
        return size * (1 - confidence ** (1 / size))
    z, rate = -float(ndtri(confidence)), (errors + 0.5) / size
    half_width = z * math.sqrt(rate * (1 - rate) / size + (z / size) ** 2 / 4)
    return size * (rate + z**2 / (2 * size) + half_width) / (1 + z**2 / size)


def leaves(node: Leaf | Branch) -> list[Leaf]:
    return [node] if isinstance(node, Leaf) else leaves(node.below) + leaves(node.above)


def _divide(X: Floats, members: Ints, gene: int, threshold: float) -> tuple[Ints, Ints]:
    is_below = X[members, gene] <= threshold
    return members[is_below], members[~is_below]


class _Builder:
    """Grows and prunes on one training set. `members` are the samples that reach a node."""

    def __init__(self, X: Floats, y: Ints, min_leaf: int, confidence: float) -> None:
        self.X, self.y, self.min_leaf, self.confidence = X, y, min_leaf, confidence
        self.ranks = rank_genes(X)
        sizes = np.arange(len(y) + 1)
        self.n_log_n = xlogy(sizes, sizes) / math.log(2)

    def grow(self, members: Ints) -> Leaf | Branch:
        leaf = self._leaf(members)
        cut = self._choose_cut(members) if min(leaf) else None
        if cut is None:
            return leaf
        branch = Branch(*cut, *map(self.grow, _divide(self.X, members, *cut)))
        return branch if sum(map(min, leaves(branch))) < min(leaf) else leaf

    def prune(self, node: Leaf | Branch, members: Ints) -> Leaf | Branch:
        """From the bottom up, replace a branch by a leaf, or by its larger side, where that errs no more."""
        leaf = self._leaf(members)
        if isinstance(node, Leaf):
            return leaf
        below, above = _divide(self.X, members, node.gene, node.threshold)
        node = replace(node, below=self.prune(node.below, below), above=self.prune(node.above, above))
        larger = node.below if len(below) > len(above) else node.above
        as_leaf, as_larger, as_is = (self._errors(option, members) for option in (leaf, larger, node))
        if as_leaf <= min(as_larger, as_is) + _PRUNING_SLACK:
            return leaf
        return self.prune(larger, members) if as_larger <= as_is + _PRUNING_SLACK else node

    def _leaf(self, members: Ints) -> Leaf:
        return Leaf(*np.bincount(self.y[members], minlength=2).tolist())

    def _errors(self, node: Leaf | Branch, members: Ints) -> float:
        if isinstance(node, Leaf):
            return pessimistic_errors(self._leaf(members), self.confidence)
        below, above = _divide(self.X, members, node.gene, node.threshold)
        return self._errors(node.below, below) + self._errors(node.above, above)

    def _choose_cut(self, members: Ints) -> tuple[int, float] | None:
        """Return the gene and threshold of highest gain ratio, among those of at least average gain."""
        # Each side needs a tenth of the samples per class, but never more than 25.
        min_side = float(max(self.min_leaf, min(len(members) / 20, 25)))
        gains, sizes_below = best_entropy_cuts(
            self.ranks, self.y, members.astype(np.uint64), min_side, self.n_log_n
        )
        genes = np.flatnonzero(gains > GAIN_TOLERANCE)
        if not len(genes):
            return None
        genes = genes[gains[genes] >= gains[genes].mean() - _AVERAGE_GAIN_SLACK]
        share = sizes_below[genes] / len(members)
        ratios = gains[genes] * math.log(2) / (entr(share) + entr(1 - share))
        gene = int(genes[np.argmax(ratios >= ratios.max() - GAIN_TOLERANCE)])

        # The threshold is the largest training value up to the middle of the gap, rounding allowed for.
        values = self.X[:, gene]
        low, high = np.sort(values[members])[sizes_below[gene] - 1 :][:2]
        return gene, float(values[values - low <= (high - low) * (0.5 + 1e-9)].max())


def _paths(node: Leaf | Branch, path: dict[int, Condition], names: Any) -> Iterator[Rule]:
    if isinstance(node, Leaf):
        yield Rule(tuple(path.values()), int(node.score > 0), 0.5 + abs(node.score))
        return
    so_far = path.get(node.gene, Condition(names[node.gene]))
    bound = math.nextafter(node.threshold, math.inf)  # a condition's upper bound is exclusive
    yield from _paths(node.below, path | {node.gene: replace(so_far, high=bound)}, names)
    yield from _paths(node.above, path | {node.gene: replace(so_far, low=bound)}, names)


class C45Classifier(Classifier):
    """C4.5 release 8 (Quinlan 1993, 1996) for numeric features, which grows the trees of Weka's J48.

    Cuts are chosen by gain ratio among genes of at least average gain, after the correction for the
    number of possible cuts. Pruning is pessimistic, with subtree raising. Leaves score by Laplace's
    estimate (J48's option -A), so that pure leaves of different sizes do not tie.

    Parameters
    ----------
    min_leaf : fewest training samples in a leaf.
    confidence : level of the pessimistic error estimate; a lower one prunes more.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "min_leaf": [at_least(1)],
        "confidence": [Interval(Real, 0, 0.5, closed="right")],
    }

    def __init__(self, min_leaf: int = 2, confidence: float = 0.25) -> None:
        self.min_leaf = min_leaf
        self.confidence = confidence

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        builder, everyone = _Builder(X, y, self.min_leaf, self.confidence), np.arange(len(y))
        self.tree_ = builder.prune(builder.grow(everyone), everyone)

    def scorer(self) -> TreeScorer:
        nodes, rows = [self.tree_], []
        for node in nodes:  # breadth first, as the list grows
            if isinstance(node, Leaf):
                rows.append((LEAF, node.score, 0))
            else:
                rows.append((node.gene, node.threshold, len(nodes)))
                nodes += [node.below, node.above]
        genes, values, children = map(np.array, zip(*rows, strict=True))
        return TreeScorer.of([(genes, values, children)], 0.0)

    def describe(self) -> Description:
        """Return one rule per leaf, with Laplace's estimate of its accuracy as the certainty."""
        check_is_fitted(self)
        rules = tuple(_paths(self.tree_, {}, self._feature_names()))
        features = dict.fromkeys(condition.feature for rule in rules for condition in rule.conditions)
        return Description(tuple(features), rules=rules)
