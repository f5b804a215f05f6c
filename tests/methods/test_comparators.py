from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from exprbench.methods.fuzzy.classifier import FuzzyRuleClassifier
from exprbench.methods.linear.dlda import DLDAClassifier
from exprbench.methods.linear.logistic import StepwiseLogisticClassifier
from exprbench.methods.nonlinear.knn import KNNClassifier
from exprbench.methods.trees.single_gene import SGCTClassifier, SGCWClassifier, least_entropy_cut

LEUKAEMIA = Path(__file__).parents[1] / "reference" / "fuzzy"


def planted(effect, seed=0):
    y = (np.arange(45) % 3 == 0).astype(int)
    X = np.random.default_rng(seed).normal(5, 1, size=(45, 40))
    X[:, :5] += effect * y[:, None]
    return X, y


def passing(X, y):
    return np.flatnonzero(stats.ttest_ind(X[y == 0], X[y == 1]).pvalue < 0.001)


# From R 4.2.2's glm, entering by anova(test = "Rao") and removing by the Wald tests of summary.
@pytest.mark.parametrize(
    ("table", "level", "intercept", "weights"),
    [
        ("weak30_train", 0.05, -6.002104159, {"36275_at": 1.182042714}),
        ("weak30_test", 0.05, -0.1541506798, {}),
        (
            "weak30_train",
            0.2,
            -33.892771581,
            {
                "36275_at": 2.286075021,
                "32506_at": 2.569142123,
                "40726_at": -1.389494968,
                "36447_at": 2.490696401,
            },
        ),
        (
            "weak30_test",
            0.2,
            -9.140740823,
            {
                "1017_at": 14.498879863,
                "818_s_at": -11.039898634,
                "34373_at": 7.596397481,
                "1848_at": 7.100918889,
                "38060_at": -3.816395174,
                "39873_at": -4.553351101,
            },
        ),
    ],
)
def test_stepwise_equals_rs(table, level, intercept, weights):
    X = pd.read_csv(LEUKAEMIA / f"{table}.tsv.gz", sep="\t", index_col=0)
    y = X.pop("label")
    model = StepwiseLogisticClassifier(p_enter=level, p_stay=level).fit(X, y).describe()
    assert model.weights == pytest.approx(weights, rel=1e-7)
    assert model.intercept == pytest.approx(intercept, rel=1e-7)


def test_stepwise_keeps_a_gene_that_separates_the_classes():
    X, y = planted(20)  # its Wald test would remove it
    model = StepwiseLogisticClassifier().fit(X, y)
    assert len(model.describe().features) == 1
    assert model.score(*planted(20, seed=1)) == 1


def test_stepwise_never_adds_a_copy_of_a_chosen_gene():
    X, y = planted(1)
    once, twice = (StepwiseLogisticClassifier(n_genes=None).fit(Z, y) for Z in (X, np.hstack([X, 2 * X])))
    assert len(twice.describe().features) == len(once.describe().features) > 0
    np.testing.assert_allclose(twice.decision_function(np.hstack([X, 2 * X])), once.decision_function(X))


def test_stepwise_starts_from_the_fuzzy_classifiers_genes():
    X, y = planted(1)
    genes = FuzzyRuleClassifier(n_genes=3).preselect(X, y)
    model = StepwiseLogisticClassifier(n_genes=3, p_enter=1, p_stay=1).fit(X, y)
    assert model.preselect(X, y).tolist() == genes.tolist()
    assert set(np.flatnonzero(model.weights_)) == set(genes)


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


def test_dlda_scores_the_log_odds_on_the_significant_genes():
    (X, y), (fresh, _) = planted(1.5), planted(1.5, seed=1)
    genes = passing(X, y)
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    deviation = np.sqrt(((X - means[y]) ** 2).sum(axis=0) / (len(y) - 2))
    zero, one = (stats.norm.logpdf(fresh, mean, deviation) for mean in means)
    assert 1 < len(genes) < 40
    score = DLDAClassifier().fit(X, y).decision_function(fresh)
    np.testing.assert_allclose(score, (one - zero)[:, genes].sum(axis=1))
    np.testing.assert_allclose(
        DLDAClassifier(None).fit(X, y).decision_function(fresh), (one - zero).sum(axis=1)
    )


@pytest.mark.parametrize("k", [1, 3, 8])
def test_knn_equals_scikit_learns_on_the_significant_genes(k):
    (X, y), (fresh, _) = planted(1.5), planted(1.5, seed=1)
    genes = passing(X, y)
    expected = KNeighborsClassifier(k).fit(X[:, genes], y).predict_proba(fresh[:, genes])[:, 1] - 0.5
    np.testing.assert_allclose(KNNClassifier(k).fit(X, y).decision_function(fresh), expected)


def test_equally_near_samples_share_the_last_votes():
    model = KNNClassifier().fit([[0.1], [0.3], [0.3], [-0.1], [-0.1], [7]], [1, 0, 0, 0, 1, 1])
    assert model.decision_function([[0.1]]) == pytest.approx([(1 + 2 / 4) / 3 - 0.5])


@pytest.mark.parametrize("method", [DLDAClassifier, KNNClassifier])
def test_the_best_gene_stands_in_when_none_passes(method):
    X, y = planted(0)
    assert not len(passing(X, y))
    best = stats.ttest_ind(X[y == 0], X[y == 1]).pvalue.argmin()
    assert method().fit(X, y).describe().features == (f"x{best}",)
