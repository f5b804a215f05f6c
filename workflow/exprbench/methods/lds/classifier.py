"""Low density separation as a classifier."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import euclidean_distances
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_array

from exprbench.arrays import Floats, Ints
from exprbench.methods.base import Assessment
from exprbench.methods.lds.graph import Embedding, embed, path_distances
from exprbench.methods.lds.tsvm import anneal
from exprbench.methods.lds.tuning import PAPER_GRID, Grid, GridClassifier, GridConstraint, standardise

_FEWEST_TO_BALANCE = 20  # fewer unlabelled samples cannot be expected to share the training class ratio


def _edges(samples: Floats, test: Floats, joins: bool) -> tuple[Floats, Floats]:
    """Return the distances within the graph, and from test samples to it, in units of the graph's mean."""
    centre = samples.mean(axis=0)  # distances come from inner products, which an offset would swamp
    nodes = (np.vstack([samples, test]) if joins else samples) - centre
    within = euclidean_distances(nodes)
    outside = within[len(samples) :] if joins else euclidean_distances(test - centre, nodes)
    unit = within.mean() or 1.0
    return within / unit, outside / unit


def _separate(embedding: Embedding, y: Ints, n_unlabelled: int, costs: Floats) -> tuple[Floats, Floats]:
    """Return the weights (costs by components) and intercepts of the transductive SVM at each cost.

    The balance constraint sets the mean score of some samples to the mean label. Test samples are
    never among them: one that is held out alone would get that score whatever its class.
    """
    points, signs = embedding.points, 2.0 * y - 1
    if not points.size:  # all samples are alike
        return np.zeros((len(costs), 0)), np.zeros(len(costs))
    first = len(y) if n_unlabelled >= _FEWEST_TO_BALANCE else 0
    centred = points - points[first : len(y) + n_unlabelled].mean(axis=0)
    fits = [anneal(centred, signs, signs.mean(), cost / embedding.total_variance) for cost in costs]
    weights, intercepts = zip(*(standardise(fit, points[: len(y)], y) for fit in fits), strict=True)
    return np.array(weights), np.array(intercepts)


class LDSClassifier(GridClassifier):
    """Low density separation (Chapelle and Zien 2005), as Shi and Zhang (2011) apply it to expression.

    Genes are filtered by Welch's test. Labelled and unlabelled samples form a graph, whose path
    distances are embedded, and a transductive SVM cuts the embedding where samples are sparse.

    Departures: test samples never enter the balance constraint, whose target is exactly the mean
    label. The class boundary is not the SVM's zero but lies halfway between the classes' mean scores:
    those of held-out samples when tuning, and otherwise those of training samples.

    Parameters
    ----------
    C : cost of a margin violation; a list is tuned by AUC in inner folds.
    rho : how strongly paths avoid long edges; a list is tuned likewise.
    p_threshold : genes with a smaller p-value are kept, and at least two.
    inner_folds : number of folds for tuning.
    mode : "transductive" lets the samples being scored join the unlabelled ones, so each score depends
        on the others in the call. "inductive" places each new sample in the finished model.
    unlabelled : samples without labels, with the columns and scale of `X`.
    max_unlabelled : use a random subset of this size; a smaller subset lies within a larger one.
    each_setting : benchmark every point of the grid by itself; the best of them is optimistic.
    random_state : seed of the inner folds and of that subset.
    """

    _kernel_parameter = "rho"
    _parameter_constraints: ClassVar[dict[str, Any]] = GridClassifier._parameter_constraints | {
        "rho": [GridConstraint()],
        "mode": [StrOptions({"transductive", "inductive"})],
        "unlabelled": ["array-like", None],
        "max_unlabelled": [Interval(Integral, 0, None, closed="left"), None],
    }

    def __init__(
        self,
        C: Grid = PAPER_GRID,
        rho: Grid = PAPER_GRID,
        p_threshold: float = 0.05,
        inner_folds: int = 5,
        mode: str = "transductive",
        unlabelled: ArrayLike | None = None,
        max_unlabelled: int | None = None,
        each_setting: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.C = C
        self.rho = rho
        self.p_threshold = p_threshold
        self.inner_folds = inner_folds
        self.mode = mode
        self.unlabelled = unlabelled
        self.max_unlabelled = max_unlabelled
        self.each_setting = each_setting
        self.random_state = random_state

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.unlabelled_ = self._checked_unlabelled()
        self._tune(X, y, groups)
        self.samples_, self.labels_ = np.vstack([X[:, self.genes_], self.unlabelled_[:, self.genes_]]), y

    def _assess(self, X: Floats) -> Assessment:
        # A transductive model can only be solved once its test samples are known.
        costs, rhos = (np.array([self.settings_[name]]) for name in ("C", "rho"))
        scores = self._solve(self.samples_, self.labels_, X[:, self.genes_], costs, rhos)
        return Assessment.from_score(scores[0, 0] - self.boundary_)

    def _score_grid(
        self, X: Floats, y: Ints, held_out: Floats, genes: Ints, costs: Floats, kernels: Floats
    ) -> Floats:
        samples = np.vstack([X[:, genes], self.unlabelled_[:, genes]])
        return self._solve(samples, y, held_out[:, genes], costs, kernels)

    def _solve(self, samples: Floats, y: Ints, test: Floats, costs: Floats, rhos: Floats) -> Floats:
        """Return scores as rhos by costs by test samples. The labelled `samples` come first."""
        joins = self.mode == "transductive"
        edges, test_edges = _edges(samples, test, joins)
        scores = np.empty((len(rhos), len(costs), len(test)))
        all_direct = False
        for position in reversed(range(len(rhos))):
            # Once no path beats a direct edge, none does at a smaller rho, and the model stays the same.
            if not all_direct:
                distances = path_distances(edges, rhos[position])
                all_direct = np.array_equal(distances, edges)
                embedding = embed(distances)
                weights, intercepts = _separate(embedding, y, len(samples) - len(y), costs)
            if joins:
                points = embedding.points[len(samples) :]
            else:
                points = embedding.place(path_distances(test_edges, rhos[position], distances))
            scores[position] = weights @ points.T + intercepts[:, None]
        return scores

    def _usual_kernel(self) -> float:
        return 1.0

    def _checked_unlabelled(self) -> Floats:
        given: Any = self.unlabelled
        if given is None or not len(given):
            return np.empty((0, self.n_features_in_))
        if isinstance(given, pd.DataFrame):
            names = getattr(self, "feature_names_in_", given.columns)
            if not np.array_equal(names, given.columns):
                if missing := sorted(set(names) - set(given.columns)):
                    raise ValueError(f"unlabelled lacks {len(missing)} of X's columns, such as {missing[0]}.")
                given = given[names]
            given = given.to_numpy()
        values = check_array(given, dtype=np.float64, input_name="unlabelled")
        if values.shape[1] != self.n_features_in_:
            raise ValueError(f"unlabelled has {values.shape[1]} columns, but X has {self.n_features_in_}.")
        if self.max_unlabelled is None:
            return values
        order = np.random.default_rng(self.random_state).permutation(len(values))
        return values[np.sort(order[: self.max_unlabelled])]
