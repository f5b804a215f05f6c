import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from exprbench.errors import CannotFit
from exprbench.methods.linear.lda import ShrinkageLDAClassifier
from exprbench.methods.linear.plr import PenalisedLogisticClassifier
from exprbench.methods.linear.svm import LinearSVMClassifier
from exprbench.methods.nonlinear.naive_bayes import NaiveBayesClassifier
from exprbench.methods.scorers.trees import LEAF
from exprbench.methods.trees.c45 import C45Classifier, Leaf, leaves
from exprbench.methods.trees.forest import ForestClassifier
from exprbench.methods.trees.kernels import grow_gini_tree, rank_genes
from exprbench.stats.auc import auc

J48 = Path(__file__).parents[1] / "reference" / "c45"
LINEAR = [LinearSVMClassifier, ShrinkageLDAClassifier, PenalisedLogisticClassifier]
BASELINES = [*LINEAR, NaiveBayesClassifier, ForestClassifier, C45Classifier]


def cohort(n_samples, n_genes, effect=1.0, seed=0):
    """Correlated genes of unequal spread, with one positive in three."""
    rng = np.random.default_rng(seed)
    y = (np.arange(n_samples) % 3 == 0).astype(int)
    X = rng.normal(size=(n_samples, n_genes)) + 0.5 * rng.normal(size=(n_samples, 1))
    X[:, :10] += effect * y[:, None]
    return X * np.linspace(0.5, 2, n_genes) + 3, y


@pytest.mark.parametrize("n_genes", [3, 20, 200])
@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance"),
    [
        (LinearSVMClassifier(C=0.5), SVC(C=0.5, kernel="linear", tol=1e-6), 1e-2),
        (ShrinkageLDAClassifier(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"), 1e-8),
        (PenalisedLogisticClassifier(C=2), LogisticRegression(C=2, solver="newton-cg", tol=1e-10), 1e-5),
    ],
    ids=["svm", "lda", "plr"],
)
def test_linear_scores_equal_scikit_learn(ours, theirs, tolerance, n_genes):
    X, y = cohort(70, n_genes)
    X[:, -1] = 2.0
    scores = [model.fit(X[:40], y[:40]).decision_function(X[40:]) for model in (ours, theirs)]
    np.testing.assert_allclose(*scores, atol=tolerance)


@pytest.mark.parametrize("baseline", LINEAR)
def test_described_weights_give_the_score(baseline):
    X, y = cohort(20, 30)
    X = pd.DataFrame(X).add_prefix("gene")
    fitted = baseline().fit(X, y)
    model = fitted.describe()
    np.testing.assert_allclose(X @ pd.Series(model.weights) + model.intercept, fitted.decision_function(X))


def test_naive_bayes_gives_log_odds_where_probabilities_tie():
    X, y = cohort(60, 3000)
    theirs = GaussianNB().fit(X[:30], y[:30])
    scores = NaiveBayesClassifier().fit(X[:30], y[:30]).decision_function(X[30:])
    np.testing.assert_allclose(scores, theirs.predict_joint_log_proba(X[30:]) @ [-1, 1], atol=1e-7)
    assert len(set(theirs.predict_proba(X[30:])[:, 0])) < len(set(scores)) == 30


def test_naive_bayes_ignores_a_gene_that_was_constant_in_training():
    X, y = cohort(60, 20)
    extra = np.r_[np.zeros(30), np.full(30, 1e4)]
    scores = [
        NaiveBayesClassifier().fit(Z[:30], y[:30]).decision_function(Z[30:]) for Z in (X, np.c_[X, extra])
    ]
    np.testing.assert_allclose(*scores)


@pytest.mark.parametrize("baseline", BASELINES)
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0, 1], [0, 0, 1, 1]])
def test_tiny_and_constant_training_sets_give_finite_scores(baseline, y):
    varied = cohort(len(y), 12)[0]
    for X in (varied, varied.round(-1), np.ones_like(varied)):
        assert np.isfinite(baseline().fit(X, y).decision_function(varied + 1)).all()


def test_lda_learns_from_two_samples_per_class():
    X, y = cohort(64, 30, effect=5)
    assert auc(y[4:] == 1, ShrinkageLDAClassifier().fit(X[:4], y[:4]).decision_function(X[4:])) > 0.95


@pytest.mark.parametrize("seed", range(10))
def test_a_forest_tree_cuts_where_cart_does(seed):
    X, y = cohort(150, 6, seed=seed)
    X = X.round(1)
    X.flags.writeable = False
    rng = np.random.default_rng(seed)
    copies = rng.poisson(1, len(y))
    genes, values, _ = grow_gini_tree(X, rank_genes(X), y, copies, np.arange(6), 6, rng)
    cart = DecisionTreeClassifier(max_depth=1).fit(X, y, sample_weight=copies).tree_
    assert (genes[0], values[0]) == (cart.feature[0], pytest.approx(cart.threshold[0], abs=1e-5))
    assert set(values[genes == LEAF]) == {0, 1}


def test_forest_votes_as_scikit_learn_does():
    X, y = cohort(360, 50)
    X[:, 30:] = 0
    ours = ForestClassifier(n_trees=3000).fit(X[:60], y[:60]).decision_function(X[60:]) + 0.5
    theirs = RandomForestClassifier(400, random_state=0).fit(X[:60], y[:60]).predict_proba(X[60:])[:, 1]
    assert np.abs(ours - theirs).mean() < 0.025  # sampling alone gives about 0.018
    assert auc(y[60:] == 1, ours) == pytest.approx(auc(y[60:] == 1, theirs), abs=0.015)


def test_forest_follows_its_seed():
    X, y = cohort(30, 40)
    first, again, other = (
        ForestClassifier(20, seed).fit(X, y).decision_function(X + 1) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def j48_case(name):
    X = pd.read_csv(J48 / f"{name}.tsv.gz", sep="\t")
    y = X.pop("label")
    return X, C45Classifier().fit(X, y)


def cuts(node):
    return (
        [] if isinstance(node, Leaf) else [(node.gene, node.threshold), *cuts(node.below), *cuts(node.above)]
    )


@pytest.mark.parametrize("name", ["raised", "large", "ties", "wide"])
def test_c45_grows_the_tree_of_j48(name):
    tree, printed = j48_case(name)[1].tree_, (J48 / f"{name}.txt").read_text()
    assert cuts(tree) == [
        (int(gene), float(cut)) for gene, cut in re.findall(r"x(\d+) <= ([-\d.]+)", printed)
    ]
    assert [(int(leaf.score > 0), sum(leaf), min(leaf)) for leaf in leaves(tree)] == [
        (int(label), int(size), int(errors or 0))
        for label, size, errors in re.findall(r": (\d) \((\d+)\.0/?(\d*)", printed)
    ]


@pytest.mark.parametrize("name", ["large", "ties"])
def test_each_sample_meets_one_c45_rule_which_gives_its_class(name):
    X, fitted = j48_case(name)
    rules = fitted.describe().rules
    meets = np.array(
        [
            np.all([X[c.feature].between(c.low, c.high, "left") for c in rule.conditions], axis=0)
            for rule in rules
        ]
    )
    assert (meets.sum(axis=0) == 1).all()
    np.testing.assert_array_equal([rule.label for rule in rules] @ meets, fitted.predict(X))


def test_an_svm_that_cannot_converge_gives_a_status():
    X = np.random.default_rng(0).normal(scale=1e4, size=(30, 2))
    with pytest.raises(CannotFit, match="did not converge"):
        LinearSVMClassifier(C=1000).fit(X, np.arange(30) % 2)
