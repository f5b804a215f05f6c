"""The elastic net, shrunken centroids and top-scoring pairs, and the tuning that they share."""

from fractions import Fraction
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import recall_score

from exprbench.methods.linear.enet import ElasticNetClassifier, logistic_path
from exprbench.methods.linear.pam import ShrunkenCentroidClassifier
from exprbench.methods.nonlinear.ktsp import TopScoringPairsClassifier, top_pairs
from methods.cohorts import cohort, planted

REFERENCE = Path(__file__).parents[1] / "reference"
Y, X = np.split(np.loadtxt(REFERENCE / "glmnet/input.tsv"), [1], axis=1)
Y = Y.ravel().astype(int)
METHODS = [ElasticNetClassifier, ShrunkenCentroidClassifier, TopScoringPairsClassifier]


@pytest.mark.parametrize("row", np.loadtxt(REFERENCE / "glmnet/coefficients.tsv"))
def test_the_elastic_net_equals_glmnet(row):
    alpha, penalty, intercept, weights = *row[:3], row[3:]
    share = {"lasso": True} if alpha == 1 else {"l1_ratio": alpha}
    model = ElasticNetClassifier(penalty=penalty, **share).fit(X, Y).scorer()
    np.testing.assert_array_equal(model.columns, np.flatnonzero(weights))
    np.testing.assert_allclose(model.weights, weights[model.columns], atol=0.005)
    [unshifted] = logistic_path(X, Y, np.array([penalty]), alpha)
    np.testing.assert_allclose(
        unshifted.assess(X[:, model.columns]).score, X @ weights + intercept, atol=0.01
    )


@pytest.mark.parametrize("row", np.loadtxt(REFERENCE / "pamr/log_odds.tsv"))
def test_shrunken_centroids_equal_pamr_but_for_the_boundary(row):
    assert np.ptp(ShrunkenCentroidClassifier(row[0]).fit(X, Y).decision_function(X) - row[1:]) < 1e-6


@pytest.mark.parametrize("seed", range(5))
def test_pairs_are_those_of_an_exhaustive_search(seed):
    values, y = cohort(10, 14, seed=seed)
    ranks = rankdata(values.round(), axis=1)

    def change(values):
        one, zero = (sum(map(Fraction, values[y == c])) / int(sum(y == c)) for c in (1, 0))
        return one - zero

    def merit(pair):
        difference = ranks[:, pair[0]] - ranks[:, pair[1]]
        return change(np.sign(difference)), change(difference)

    expected = []
    for pair in sorted(permutations(range(14), 2), key=merit, reverse=True):
        if not np.isin(pair, expected).any():
            expected.append(pair)
    np.testing.assert_array_equal(top_pairs(ranks, y, 5), expected[:5])


def test_pairs_need_no_normalisation():
    distorted = np.exp(X * np.linspace(0.5, 2, len(X))[:, None])
    scores = (TopScoringPairsClassifier().fit(Z, Y).decision_function(Z) for Z in (X, distorted))
    np.testing.assert_array_equal(*scores)


def test_the_described_pairs_give_the_score():
    model = TopScoringPairsClassifier(3, n_genes=20).fit(X, Y)
    described, gene = model.describe(), {f"x{at}": values for at, values in enumerate(X.T)}
    votes = [
        (2 * rule.label - 1) * (gene[c.feature] > gene[c.above])
        for rule in described.rules
        for c in rule.conditions
    ]
    assert len(votes) == len(described.features) == 6
    np.testing.assert_allclose(sum(votes) + described.intercept, model.decision_function(X))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("sizes", "shift"), [((100, 10), 1.3), ((10, 100), 1.3), ((14, 20), 0.4)])
def test_both_classes_are_found(method, sizes, shift):
    rng, y, truth = np.random.default_rng(0), np.repeat([0, 1], sizes), np.repeat([0, 1], 150)
    old, new = (rng.normal(size=(len(c), 500)) + shift * np.outer(c, np.arange(500) < 20) for c in (y, truth))
    assert recall_score(truth, method().fit(old, y).predict(new), average=None).min() > 0.35


@pytest.mark.parametrize("method", METHODS[:2])
def test_replicates_do_not_make_noise_look_worth_fitting(method):
    sizes = np.zeros(2)
    for seed in range(4):
        (values, y), patients = planted(0, seed), np.repeat(np.arange(45), 4)
        fits = (method().fit(values[patients], y[patients], groups) for groups in (patients, None))
        sizes += [len(fit.describe().features) for fit in fits]
    assert sizes[0] < 0.7 * sizes[1]
