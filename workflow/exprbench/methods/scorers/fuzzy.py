"""Fuzzy rules."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.fuzzy.memberships import TOLERANCE, class_memberships, rule_strengths
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class FuzzyScorer(Scorer):
    """With two classes the score is class 1's share of the memberships, less a half; else each share."""

    kind = "fuzzy"

    knots: Floats  # genes by levels: where each level peaks
    rules: Ints  # rules by genes: a level, or -1
    labels: Ints  # of the rules
    prevalences: Floats  # of the classes: the shares where no rule fires
    thresholds: Floats  # the least membership at which each class is predicted
    reject: bool  # whether the thresholds apply
    intercept: (
        float  # unless it is 0, the score's sign decides the class, and the thresholds only who abstains
    )

    def memberships(self, X: Floats) -> Floats:
        """Return samples by classes."""
        strengths = rule_strengths(self.rules, X, self.knots)
        return class_memberships(strengths, self.labels, len(self.prevalences))

    def _strongest_class(self, memberships: Floats) -> Ints:
        """Ties go to the more frequent class, then to the first."""
        preferred = np.argsort(-self.prevalences, kind="stable")
        return preferred[memberships[:, preferred].argmax(axis=1)]

    def assess(self, X: Floats) -> Assessment:
        memberships = self.memberships(X)
        forced = self._strongest_class(memberships)
        totals = memberships.sum(axis=1, keepdims=True)
        score = np.divide(memberships, totals, out=np.tile(self.prevalences, (len(X), 1)), where=totals > 0)
        if len(self.prevalences) == 2:
            score = score[:, 1] - 0.5
            score[(score == 0) & (forced == 1)] = np.finfo(float).tiny  # the sign shows how a tie went
        predicted, rejected = forced, np.zeros(len(X), dtype=bool)
        if self.reject:
            eligible = memberships * (memberships >= self.thresholds - TOLERANCE)
            rejected = eligible.sum(axis=1) == 0
            predicted = np.where(rejected, forced, self._strongest_class(eligible))
        if self.intercept:
            return Assessment.from_score(score + self.intercept)._replace(abstained=rejected)
        return Assessment(score, predicted, rejected)
