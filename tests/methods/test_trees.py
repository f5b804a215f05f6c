import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from exprbench.methods.scorers.trees import LEAF
from exprbench.methods.trees.c45 import C45Classifier, Leaf, leaves
from exprbench.methods.trees.forest import ForestClassifier
from exprbench.methods.trees.kernels import grow_gini_tree, rank_genes
from exprbench.methods.trees.single_gene import SGCTClassifier, SGCWClassifier, least_entropy_cut
from exprbench.stats.auc import auc
from methods.cohorts import cohort, planted

J48 = Path(__file__).parents[1] / "reference" / "c45"


@pytest.mark.parametrize("seed", range(10))
def test_a_forest_tree_cuts_where_cart_does(seed):
    X, y = cohort(150, 6, seed=seed)
    X = X.round(1)
    X.flags.writeable = False
    rng = np.random.default_rng(seed)
    copies = rng.poisson(1, len(y))
    (genes, values, _), falls = grow_gini_tree(X, rank_genes(X), y, copies, np.arange(6), 6, rng)
    cart = DecisionTreeClassifier(max_depth=1).fit(X, y, sample_weight=copies).tree_
    assert (genes[0], values[0]) == (cart.feature[0], pytest.approx(cart.threshold[0], abs=1e-5))
    impurities = cart.impurity * cart.weighted_n_node_samples
    assert falls[0] == pytest.approx(impurities @ [1, -1, -1])
    assert falls.sum() == pytest.approx(impurities[0])
    assert set(values[genes == LEAF]) == {0, 1}


def test_forest_votes_as_scikit_learn_does():
    X, y = cohort(360, 50)
    X[:, 30:] = 0
    ours = ForestClassifier(n_trees=3000, balanced=False).fit(X[:60], y[:60]).decision_function(X[60:]) + 0.5
    theirs = RandomForestClassifier(400, random_state=0).fit(X[:60], y[:60]).predict_proba(X[60:])[:, 1]
    assert np.abs(ours - theirs).mean() < 0.025  # sampling alone gives about 0.018
    assert auc(y[60:] == 1, ours) == pytest.approx(auc(y[60:] == 1, theirs), abs=0.015)


def test_forest_aucs_agree_with_scikit_learns_over_many_datasets():
    differences = []
    for seed, (n_train, n_genes, effect) in enumerate(product([15, 30, 60], [20, 300], [0, 0.5, 1, 2])):
        X, y = cohort(n_train + 300, n_genes, effect, seed)
        ours, theirs = (
            forest.fit(X[:n_train], y[:n_train])
            for forest in (
                ForestClassifier(50, seed, balanced=False),
                RandomForestClassifier(50, random_state=seed),
            )
        )
        scores = ours.decision_function(X[n_train:]), theirs.predict_proba(X[n_train:])[:, 1]
        differences.append(np.subtract(*(auc(y[n_train:] == 1, score) for score in scores)))
    assert abs(np.mean(differences)) < 0.015
    assert np.abs(differences).mean() < 0.04  # the trees' random draws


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


@pytest.mark.parametrize("seed", range(10))
def test_cut_equals_an_entropy_stumps(seed):
    X, y = planted(1, seed)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X[:, :1].round(1), y)
    assert least_entropy_cut(X[:, 0].round(1), y) == pytest.approx(stump.tree_.threshold[0])


def test_single_gene_classifiers_rank_by_their_own_test():
    y = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    X = pd.DataFrame(
        {
            "flat": [1] * 8,
            "far_outlier": [1, 2, 3, 4, 5, 6, 7, 900],
            "near_outlier": [8, 7, 6, 5, 4, 3, 2, -90],
            "overlap": [0, 0, 0, 5.1, 5, 9, 9, 9],
        }
    )
    assert SGCTClassifier().fit(X, y).describe().features == ("overlap",)
    by_ranks = SGCWClassifier().fit(X, y)
    np.testing.assert_allclose(by_ranks.decision_function(X), 4.5 - X.near_outlier)
    rules = [(r.conditions[0].low, r.conditions[0].high, r.label) for r in by_ranks.describe().rules]
    assert rules == [(-np.inf, 4.5, 1), (4.5, np.inf, 0)]


def test_a_rare_class_does_not_invert_the_single_gene_score():
    # The cut sets eight of class 0 apart. Calling them class 1 would make the fewest errors.
    y = np.array([0] * 8 + [1, 0, 0, 0, 0] * 4)
    model = SGCTClassifier().fit(np.arange(28.0)[:, None], y)
    assert (model.cut_, model.direction_) == (7.5, 1)
