import numpy as np
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from exprbench.methods.common.boundary import class_gap
from exprbench.methods.linear.dlda import DLDAClassifier
from exprbench.methods.nonlinear.knn import KNNClassifier
from exprbench.methods.nonlinear.naive_bayes import NaiveBayesClassifier
from methods.cohorts import cohort, passing, planted


def test_naive_bayes_gives_log_odds_where_probabilities_tie():
    X, y = cohort(60, 3000)
    theirs = GaussianNB().fit(X[:30], y[:30])
    scores = NaiveBayesClassifier(balanced=False).fit(X[:30], y[:30]).decision_function(X[30:])
    np.testing.assert_allclose(scores, theirs.predict_joint_log_proba(X[30:]) @ [-1, 1], atol=1e-7)
    assert len(set(theirs.predict_proba(X[30:])[:, 0])) < len(set(scores)) == 30


def test_naive_bayes_ignores_a_gene_that_was_constant_in_training():
    X, y = cohort(60, 20)
    extra = np.r_[np.zeros(30), np.full(30, 1e4)]
    scores = [
        NaiveBayesClassifier(balanced=False).fit(Z[:30], y[:30]).decision_function(Z[30:])
        for Z in (X, np.c_[X, extra])
    ]
    np.testing.assert_allclose(*scores)


def test_naive_bayes_importances_add_up_to_the_gap_between_the_classes():
    X, y = cohort(60, 20)
    model = NaiveBayesClassifier().fit(X, y)
    gap = class_gap(model.decision_function(X), y)
    assert sum(model.describe().importances.values()) == pytest.approx(gap)


@pytest.mark.parametrize("k", [1, 3, 8])
def test_knn_equals_scikit_learns_on_the_significant_genes(k):
    (X, y), (fresh, _) = planted(1.5), planted(1.5, seed=1)
    genes = passing(X, y)
    expected = KNeighborsClassifier(k).fit(X[:, genes], y).predict_proba(fresh[:, genes])[:, 1] - 0.5
    np.testing.assert_allclose(KNNClassifier(k, balanced=False).fit(X, y).decision_function(fresh), expected)


def test_equally_near_samples_share_the_last_votes():
    model = KNNClassifier(balanced=False).fit([[0.1], [0.3], [0.3], [-0.1], [-0.1], [7]], [1, 0, 0, 0, 1, 1])
    assert model.decision_function([[0.1]]) == pytest.approx([(1 + 2 / 4) / 3 - 0.5])


@pytest.mark.parametrize("method", [DLDAClassifier, KNNClassifier])
def test_the_best_gene_stands_in_when_none_passes(method):
    X, y = planted(0)
    assert not len(passing(X, y))
    best = stats.ttest_ind(X[y == 0], X[y == 1]).pvalue.argmin()
    assert method().fit(X, y).describe().features == (f"x{best}",)
