"""Rules that vote."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.scorers.base import Assessment, Scorer


@dataclass(frozen=True, eq=False)
class RuleScorer(Scorer):
    """Condition i, of rule `rule[i]`, is `low[i] <= X[:, gene[i]] < high[i]`. With no match it abstains."""

    kind = "rules"

    rule: Ints
    gene: Ints
    low: Floats
    high: Floats
    votes: Floats  # of each rule; negative for class 0
    intercept: float

    def assess(self, X: Floats) -> Assessment:
        values = X[:, self.gene].T
        matches = np.ones((len(self.votes), len(X)), dtype=bool)
        np.logical_and.at(matches, self.rule, (self.low[:, None] <= values) & (values < self.high[:, None]))
        margin = (self.votes @ matches).round(10)  # so that equal votes tie, whatever the order of the sum
        return Assessment.from_score(margin + self.intercept)._replace(abstained=matches.sum(axis=0) == 0)
