"""Single-gene classifiers (Wang and Simon 2011, BMC Bioinformatics 12:391)."""

from abc import abstractmethod

import numpy as np
from scipy.special import xlogy

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Classifier
from exprbench.methods.description import Condition, Description, Rule
from exprbench.methods.scorers.linear import LinearScorer
from exprbench.stats.t_tests import pooled_t


def least_entropy_cut(values: Floats, y: Ints) -> float:
    """Return the leftmost midpoint between distinct values that leaves the least class entropy."""
    distinct, position = np.unique(values, return_inverse=True)
    if len(distinct) == 1:
        return float(distinct[0])
    running = np.bincount(2 * position + y, minlength=2 * len(distinct)).reshape(-1, 2).cumsum(axis=0)
    counts = np.stack([running[:-1], running[-1] - running[:-1]])  # side, cut, class
    entropy = -xlogy(counts, counts / counts.sum(axis=2, keepdims=True)).sum(axis=(0, 2))
    best = np.argmax(entropy <= entropy.min() + 1e-9)
    return float(distinct[best : best + 2].mean())


class SingleGeneClassifier(Classifier):
    """One cut on one gene. The score is the distance from the cut, positive on class 1's side."""

    @abstractmethod
    def _best_gene(self, X: Floats, y: Ints) -> int:
        """Return the column that best separates the classes."""

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.gene_ = self._best_gene(X, y)
        values = X[:, self.gene_]
        self.cut_ = least_entropy_cut(values, y)
        # Both sides of a cut can have the same majority, so count errors as shares of each class.
        above = values > self.cut_
        self.direction_ = float(np.sign(above[y == 1].mean() - above[y == 0].mean()))

    def scorer(self) -> LinearScorer:
        return LinearScorer(np.array([self.gene_]), np.array([self.direction_]), -self.direction_ * self.cut_)

    def describe(self) -> Description:
        if not self.direction_:
            return Description(())
        name, up = self._feature_names()[self.gene_], int(self.direction_ > 0)
        cut = float(np.nextafter(self.cut_, np.inf)) if up else self.cut_  # the cut itself is class 0's
        below, above = Condition(name, high=cut), Condition(name, low=cut)
        return Description((name,), rules=(Rule((below,), 1 - up), Rule((above,), up)))


class SGCTClassifier(SingleGeneClassifier):
    """SGC-t of Wang and Simon 2011: the gene with the largest pooled-variance |t|. No parameters.

    Our own choices: the score, and giving class 1 the side that holds more of it than of class 0,
    as a share of each.
    """

    def _best_gene(self, X: Floats, y: Ints) -> int:
        return int(np.abs(pooled_t(X, y).t).argmax())


class SGCWClassifier(SingleGeneClassifier):
    """SGC-W of Wang and Simon 2011: the best gene by the rank-sum test. No parameters.

    Our own choices: ties go to the larger |t|, then to the first gene; the rest is as for SGC-t.
    """

    def _best_gene(self, X: Floats, y: Ints) -> int:
        from exprbench.stats.rank_tests import kruskal_wallis  # spares SGC-t the import of numba

        statistic = np.nan_to_num(kruskal_wallis(X, y), nan=-1.0)
        tied = np.flatnonzero(statistic == statistic.max())
        return int(tied[np.abs(pooled_t(X[:, tied], y).t).argmax()])
