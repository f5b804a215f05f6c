"""Top-scoring pairs."""

from typing import Any, ClassVar

import numpy as np
from scipy.stats import rankdata
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.path import PathClassifier
from exprbench.methods.constraints import at_least
from exprbench.methods.description import Condition, Description, Rule
from exprbench.methods.scorers.pairs import PairScorer
from exprbench.stats.rank_tests import kruskal_wallis


def top_pairs(ranks: Floats, y: Ints, count: int) -> Ints:
    """Return up to `count` pairs with no gene in common, best first. Class 1 favours a pair's first gene."""
    sizes = np.bincount(y)
    contrast = np.where(y == 1, sizes[0], -sizes[1])  # whole numbers, so that equal scores tie
    above = np.zeros((ranks.shape[1],) * 2, dtype=np.int64)
    for label, weight in ((0, -sizes[1]), (1, sizes[0])):
        rows = ranks[y == label].astype(np.float32)
        above += weight * sum((row[:, None] > row for row in rows), np.zeros(above.shape, np.int32))
    rise = contrast @ ranks
    # The second term is under 1, so the change in the two genes' difference of ranks only breaks ties.
    merit = np.where(above > above.T, above - above.T + (rise[:, None] - rise) / (2 * np.ptp(rise) + 1), 0)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < count and merit.any():
        pairs.append(pair := divmod(int(merit.argmax()), len(merit)))
        merit[pair, :] = merit[:, pair] = 0
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


class TopScoringPairsClassifier(PathClassifier):
    """k-TSP (Tan, Naiman, Xu, Winslow and Geman 2005, Bioinformatics 21:3896).

    It uses only the order of genes within each sample, so `X` must not be centred or scaled by gene.

    Parameters
    ----------
    n_pairs : pairs that vote; None chooses 1, 3, 5, 7 or 9 by AUC in inner folds.
    n_genes : genes among which pairs are sought. As in switchBox, they are the best by the rank-sum test
        of the ranks within samples, half of them rising and half falling.
    inner_folds : number of folds for choosing, and for the boundary.
    random_state : seed of the inner folds.
    """

    _setting = "n_pairs"
    _parameter_constraints: ClassVar[dict[str, Any]] = PathClassifier._parameter_constraints | {
        "n_pairs": [at_least(1), None],
        "n_genes": [at_least(2)],
    }

    def __init__(
        self,
        n_pairs: int | None = None,
        n_genes: int = 100,
        inner_folds: int = 5,
        random_state: int | None = 0,
    ) -> None:
        self.n_pairs = n_pairs
        self.n_genes = n_genes
        self.inner_folds = inner_folds
        self.random_state = random_state

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        super()._fit(rankdata(X, axis=1), y, groups)

    def _path(self, X: Floats, y: Ints) -> Floats:
        return np.arange(1.0, 10, 2)

    def _fit_path(self, X: Floats, y: Ints, path: Floats) -> list[PairScorer]:
        rise = np.nan_to_num(kruskal_wallis(X, y)) * np.sign((y - y.mean()) @ X)
        half = self.n_genes // 2
        genes = np.argsort(rise, kind="stable")
        genes = np.union1d(genes[:half], genes[half - self.n_genes :])
        pairs = genes[top_pairs(X.take(genes, axis=1), y, int(path[-1]))]
        return [PairScorer.of(pairs[: int(count)]) for count in path]

    def describe(self) -> Description:
        check_is_fitted(self)
        names = self._feature_names()[self.scorer_.columns]
        rules = tuple(
            Rule((Condition(higher, above=lower),), label)
            for first, second in zip(names[self.scorer_.first], names[self.scorer_.second], strict=True)
            for higher, lower, label in ((first, second, 1), (second, first, 0))
        )
        settings = {"n_pairs": len(self.scorer_.first)}
        return Description(tuple(names), intercept=self.scorer_.intercept, rules=rules, settings=settings)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # scikit-learn's test has two features, so one pair
        return tags
