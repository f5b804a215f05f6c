"""The fuzzy rule classifier as an estimator."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.constraints import (
    Interval,
    at_least,
)
from exprbench.methods.description import Condition, Description, Rule
from exprbench.methods.fuzzy.hitting_sets import sample_rules
from exprbench.methods.fuzzy.memberships import (
    class_memberships,
    quantile_knots,
    rule_strengths,
    strongest_levels,
)
from exprbench.methods.fuzzy.rule_filter import filter_rules
from exprbench.methods.scorers.fuzzy import FuzzyScorer
from exprbench.stats.rank_tests import top_genes_by_rank_test

_LEVEL_NAMES = {2: ("down", "up"), 3: ("down", "medium", "up")}


class FuzzyRuleClassifier(BalancedClassifier):
    """A few short fuzzy rules (Vinterbo, Kim and Ohno-Machado 2005, Bioinformatics 21:1964).

    With two classes the score is class 1's share of the memberships, less a half. With more it is
    each class's share. Where no rule fires, the training prevalences stand in for the shares.

    Parameters
    ----------
    n_genes : genes kept by the rank-sum test (Kruskal-Wallis for several classes); None keeps all.
    n_levels : fuzzy levels per gene, which peak at evenly spaced training quantiles.
    filter_rules : keep a small cover of the rules, rather than one rule per training sample.
    reject : abstain where no class reaches the least membership that it had in training.
    balanced : with unequal classes, move the boundary midway between them.

    Departures: genes are chosen from the training samples only. A value between two levels takes the
    lower, and rules are filtered by summed votes, both as in the first author's R package gcl.
    A rejected sample still gets a score and a forced prediction.
    """

    _multi_class = True
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BalancedClassifier._parameter_constraints,
        "n_genes": [at_least(1), None],
        "n_levels": [Interval(Integral, 2, 100, closed="both")],
        "filter_rules": ["boolean"],
        "reject": ["boolean"],
    }

    def __init__(
        self,
        n_genes: int | None = 200,
        n_levels: int = 2,
        filter_rules: bool = True,
        reject: bool = True,
        balanced: bool = True,
    ) -> None:
        self.n_genes = n_genes
        self.n_levels = n_levels
        self.filter_rules = filter_rules
        self.reject = reject
        self.balanced = balanced

    def preselect(self, X: Floats, y: Ints) -> Ints:
        return top_genes_by_rank_test(X, y, self.n_genes)

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        genes = self.preselect(X, y)
        values = X.take(genes, axis=1)
        knots = quantile_knots(values, self.n_levels)
        rules = sample_rules(strongest_levels(values, knots), y)
        strengths = rule_strengths(rules, values, knots)
        kept = filter_rules(strengths, y, y) if self.filter_rules else np.arange(len(y))

        used = np.flatnonzero((rules[kept] >= 0).any(axis=0))
        self.genes_, self.knots_ = genes[used], knots[used]
        self.rules_, self.rule_labels_ = rules[kept].take(used, axis=1), y[kept]
        self.prevalences_, self.intercept_ = np.bincount(y) / len(y), 0.0
        memberships = class_memberships(strengths[kept], y[kept], len(self.classes_))
        self.thresholds_ = memberships.min(axis=0, where=memberships > 0, initial=np.inf)

    def scorer(self) -> FuzzyScorer:
        return FuzzyScorer(
            self.genes_,
            self.knots_,
            self.rules_,
            self.rule_labels_,
            self.prevalences_,
            self.thresholds_,
            self.reject,
            self.intercept_,
        )

    def _condition(self, name: str, knots: Floats, level: int) -> Condition:
        # A value on a border takes the lower level, while a condition includes its lower bound.
        borders = [-np.inf, *np.nextafter((knots[:-1] + knots[1:]) / 2, np.inf).tolist(), np.inf]
        names = _LEVEL_NAMES.get(len(knots))
        title = names[level] if names else f"level {level + 1} of {len(knots)}"
        return Condition(name, borders[level], borders[level + 1], title, tuple(knots.tolist()))

    def describe(self) -> Description:
        names = self._feature_names()[self.genes_]
        rules = tuple(
            Rule(
                tuple(self._condition(names[g], self.knots_[g], row[g]) for g in np.flatnonzero(row >= 0)),
                int(label),
            )
            for row, label in zip(self.rules_, self.rule_labels_, strict=True)
        )
        return Description(tuple(names), rules=rules)
