import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from exprbench.methods.fuzzy.classifier import FuzzyRuleClassifier
from exprbench.methods.fuzzy.hitting_sets import sample_rules
from exprbench.methods.fuzzy.memberships import quantile_knots, rule_strengths, strongest_levels
from exprbench.methods.fuzzy.rule_filter import filter_rules
from exprbench.stats.auc import auc

REFERENCE = Path(__file__).parents[1] / "reference" / "fuzzy"
CASES = json.loads((REFERENCE / "params.json").read_text())


def read(name):
    return pd.read_csv(REFERENCE / name, sep="\t", index_col=0)


def fit_case(case, centre=False, **params):
    train, test = (read(CASES[case][part] + ".gz") for part in ("train", "test"))
    y_train, y_test = train.pop("label"), test.pop("label")
    if centre:
        train, test = train - train.mean(), test - train.mean()
    model = FuzzyRuleClassifier(n_genes=None, n_levels=CASES[case]["levels"], **params)
    return model.fit(train, y_train), pd.concat([train, test]), y_test


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_rules_and_memberships_equal_gcls(case, filtered, centre):
    model, samples, _ = fit_case(case, centre, filter_rules=filtered)
    expected = read(f"{case}_rules.tsv")
    if filtered:
        expected = expected[expected.kept_order > 0].sort_values("kept_order")
    number = {"down": 1, "medium": 2, "up": CASES[case]["levels"]}
    rules = model.describe().rules
    texts = ["&".join(f"{c.feature}={number[c.level]}" for c in rule.conditions) for rule in rules]
    assert texts == expected.antecedent.tolist()
    assert [rule.label for rule in rules] == expected["class"].tolist()

    memberships = read(f"{case}_memberships.tsv.gz").filter(regex="^filtered" if filtered else "^unfiltered")
    actual = model.scorer().memberships(samples.loc[memberships.index].to_numpy()[:, model.genes_])
    np.testing.assert_allclose(actual, memberships, rtol=0, atol=1e-12)


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("three")])
def test_auc_equals_gcls_but_is_never_flipped(case):
    model, samples, y = fit_case(case)
    gcl = read("test_auc.tsv").loc[case]
    expected = 1 - gcl.auc_folded if gcl.flipped else gcl.auc_folded
    score = model.decision_function(samples.loc[y.index])
    assert auc(y.to_numpy() == 1, score) == pytest.approx(expected, abs=1e-12)


def greedy_rule(levels, y, sample):
    rivals, unused = set(np.flatnonzero(y != y[sample])), list(range(levels.shape[1]))
    rule = [-1] * len(unused)
    while rivals and unused:
        discerned = [{j for j in rivals if levels[j, gene] != levels[sample, gene]} for gene in unused]
        best = max(discerned, key=len)
        gene = unused.pop(discerned.index(best))
        rule[gene] = levels[sample, gene]
        rivals -= best
    return rule


@pytest.mark.parametrize("seed", range(40))
def test_hitting_sets_equal_the_plain_greedy_search(seed):
    rng = np.random.default_rng(seed)
    levels = rng.integers(rng.integers(1, 5), size=(20, rng.integers(1, 9)), dtype=np.int8)
    y = rng.permutation(20) % rng.integers(2, 5)
    assert sample_rules(levels, y).tolist() == [greedy_rule(levels, y, sample) for sample in range(20)]


def plain_cover(strengths, y):
    of_class = y[:, None] == np.unique(y)
    bonus = of_class * 10 * (~of_class).sum(axis=0) * strengths.max()
    votes = np.hstack([np.where(y[:, None] == y, strengths, -strengths), bonus])
    kept, available, covered = [], list(range(len(y))), np.zeros(votes.shape[1], dtype=bool)
    for _ in range(5 * len(y)):
        gains = votes[:, ~covered].sum(axis=1)
        if covered.all() or not available or gains[available].max() < 0:
            break
        best = max(reversed(available), key=gains.__getitem__)
        kept.append(best)
        covered = votes[kept].sum(axis=0) > 0
        for rule in list(kept):
            still_positive = votes[kept].sum(axis=0) > votes[rule]
            if still_positive[covered].all() and still_positive.any():
                kept.remove(rule)
                available.append(rule)
        available = [rule for rule in available if rule != best]
    return kept


@pytest.mark.parametrize("seed", range(40))
def test_rule_filter_equals_the_plain_procedure(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(16) % rng.integers(2, 4)
    strengths = rng.integers(5, size=(16, 16)) / 4 * (rng.random((16, 16)) < rng.random())
    assert filter_rules(strengths, y, y).tolist() == plain_cover(strengths, y)


def test_memberships_with_equal_knots_and_beyond_the_training_range():
    knots = quantile_knots(np.array([[0.0], [0], [0], [1], [4]]), 3)
    X = np.array([[-1.0], [0], [1], [2], [9]])
    assert knots.tolist() == [[0, 0, 4]]
    assert rule_strengths(np.arange(3, dtype=np.int8)[:, None], X, knots).tolist() == [
        [1, 1, 0, 0, 0],
        [0, 0, 0.75, 0.5, 0],
        [0, 0, 0.25, 0.5, 1],
    ]
    assert strongest_levels(X, knots).ravel().tolist() == [0, 0, 1, 1, 2]


def test_rejects_where_no_rule_is_strong_enough_but_still_predicts():
    # The rules are: both down, then 0; the first up, then 1; the second up, then 1.
    X = np.array([[0, 0], [1, 1], [10, 0], [0, 10], [9, 9]])
    model = FuzzyRuleClassifier(n_genes=None).fit(X, [0, 0, 1, 1, 1])
    np.testing.assert_allclose(model.thresholds_, [0.1, 0.1])
    model.thresholds_ = np.array([0.75, 0.25])
    answers = model.assess([[1, 0], [3, 0], [5, 0]])
    np.testing.assert_allclose(answers.score, [-0.4, -0.2, 0], atol=1e-12)
    assert answers.predicted.tolist() == [0, 1, 1]  # class 0 is stronger in the second, but not eligible
    assert answers.score[2] > 0
    assert not answers.abstained.any()

    corners = np.array([[0, 0], [1, 1], [0, 1], [1, 0], [1, 0]])
    model = FuzzyRuleClassifier(n_genes=None).fit(corners, [0, 0, 1, 1, 1])
    answers = model.assess([[0, 0], [0.1, 0.2], [0.1, 0.8]])
    assert answers.abstained.tolist() == [False, True, True]
    assert answers.predicted.tolist() == [0, 0, 1]
    assert not model.set_params(reject=False).assess([[0.1, 0.2]]).abstained.any()


def test_prevalence_scores_a_sample_that_fires_no_rule():
    model = FuzzyRuleClassifier(n_levels=3).fit([[0], [0], [0], [0], [5], [5], [5]], [1, 1, 1, 1, 0, 0, 0])
    model.rules_ = np.zeros_like(model.rules_)  # only "down" is left
    answers = model.assess([[5]])
    assert answers.score == pytest.approx([4 / 7 - 0.5])
    assert (answers.predicted[0], answers.abstained[0]) == (1, True)


def test_preselection_finds_each_of_three_classes_genes():
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 300))
    X[:, 100:103] += 8 * (y[:, None] == np.arange(3))
    model = FuzzyRuleClassifier(n_genes=3).fit(X[:45], y[:45])
    assert set(model.preselect(X, y)) == {100, 101, 102}
    assert set(model.describe().features) <= {"x100", "x101", "x102"}
    assert model.score(X[45:], y[45:]) > 0.95
    np.testing.assert_allclose(model.decision_function(X).sum(axis=1), 1)


def test_constant_genes_alone_give_one_score():
    answers = FuzzyRuleClassifier().fit(np.ones((5, 3)), [0, 0, 1, 1, 1]).assess(np.eye(3))
    np.testing.assert_allclose(answers.score, 0, atol=1e-12)
    assert answers.predicted.tolist() == [1, 1, 1]
