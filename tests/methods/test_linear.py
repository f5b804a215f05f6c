from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from exprbench.errors import CannotFit
from exprbench.methods.fuzzy.classifier import FuzzyRuleClassifier
from exprbench.methods.linear.dlda import DLDAClassifier
from exprbench.methods.linear.lda import ShrinkageLDAClassifier
from exprbench.methods.linear.logistic import StepwiseLogisticClassifier
from exprbench.methods.linear.plr import PenalisedLogisticClassifier
from exprbench.methods.linear.svm import LinearSVMClassifier
from exprbench.stats.auc import auc
from methods.cohorts import cohort, passing, planted

LEUKAEMIA = Path(__file__).parents[1] / "reference" / "fuzzy"

LINEAR = [LinearSVMClassifier, ShrinkageLDAClassifier, PenalisedLogisticClassifier]


@pytest.mark.parametrize("n_genes", [3, 20, 200])
@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance"),
    [
        (LinearSVMClassifier(C=0.5, balanced=False), SVC(C=0.5, kernel="linear", tol=1e-6), 1e-2),
        (
            ShrinkageLDAClassifier(balanced=False),
            LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
            1e-8,
        ),
        (
            PenalisedLogisticClassifier(C=2, balanced=False),
            LogisticRegression(C=2, solver="newton-cg", tol=1e-10),
            1e-5,
        ),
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


def test_lda_learns_from_two_samples_per_class():
    X, y = cohort(64, 30, effect=5)
    assert (
        auc(y[4:] == 1, ShrinkageLDAClassifier(balanced=False).fit(X[:4], y[:4]).decision_function(X[4:]))
        > 0.95
    )


def test_an_svm_that_cannot_converge_gives_a_status():
    X = np.random.default_rng(0).normal(scale=1e4, size=(30, 2))
    with pytest.raises(CannotFit, match="did not converge"):
        LinearSVMClassifier(C=1000).fit(X, np.arange(30) % 2)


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
    model = StepwiseLogisticClassifier(p_enter=level, p_stay=level, balanced=False).fit(X, y).describe()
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
