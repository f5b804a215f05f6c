"""Users' own classifiers inside our interface, and our estimators inside scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.external import ExternalClassifier
from exprbench.methods.registry import REGISTRY
from exprbench.methods.source import Source
from exprbench.stats.auc import auc
from methods.cohorts import cohort

VALUES, Y = cohort(45, 12, effect=3)
X, GROUPS = pd.DataFrame(VALUES).add_prefix("G"), np.arange(45) // 3


class ByName(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, groups=None):
        self.groups_ = groups
        return self

    def decision_function(self, X):
        return X["G3"] - 4

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


class ByPosition(ByName):
    def decision_function(self, X):
        return X[:, 3] - 4


@pytest.mark.parametrize("own", [ByName, ByPosition])
def test_a_classifier_gets_groups_and_the_form_of_x_that_it_is_written_for(own):
    scorer = ExternalClassifier(own()).fit(X, Y, GROUPS).scorer()
    np.testing.assert_array_equal(scorer.assess(VALUES).score, X["G3"] - 4)
    np.testing.assert_array_equal(scorer.estimator.groups_, GROUPS)


def test_a_fault_in_the_classifier_is_not_hidden():
    with pytest.raises(ValueError, match="alpha"):
        ExternalClassifier(GridSearchCV(RidgeClassifier(), {"alpha": [-1]})).fit(X, Y)


@pytest.mark.parametrize(
    "own", [RidgeClassifierCV([7.0]), GridSearchCV(RidgeClassifier(), {"alpha": [7]}, cv=GroupKFold(3))]
)
def test_weights_and_chosen_parameters_are_described(own):
    fitted = ExternalClassifier(own).fit(X, Y, GROUPS)
    model = fitted.describe()
    assert model.settings == {"alpha": 7}
    np.testing.assert_allclose(X @ pd.Series(model.weights) + model.intercept, fitted.decision_function(X))


def test_feature_importances_are_described():
    fitted = ExternalClassifier(DecisionTreeClassifier(random_state=0)).fit(X, Y)
    expected = pd.Series(fitted.scorer().estimator.feature_importances_, X.columns)
    assert fitted.describe().importances == expected[expected > 0].to_dict()


def test_a_subclass_that_scores_by_itself_has_a_scorer():
    class FirstGene(Classifier):
        _fit = describe = lambda *_: None

        def _assess(self, X):
            return Assessment.from_score(X[:, 0])

    np.testing.assert_array_equal(FirstGene().fit(X, Y).scorer().assess(VALUES).score, X["G0"])


@pytest.mark.parametrize(("method", "params"), [("transfer", {}), ("trl", {"mode": "whole_rule"})])
def test_scikit_learns_tools_take_sources_with_text_labels(method, params):
    names, (values, labels) = np.array(["normal", "tumour"]), cohort(45, 12, effect=3, seed=1)
    estimator = REGISTRY[method].load()(
        sources=[Source("s", pd.DataFrame(values).add_prefix("G"), names[labels])], **params
    )
    assert auc(Y == 1, cross_val_predict(estimator, X, names[Y], cv=3, method="decision_function")) > 0.9
    for ensemble in (False, True):
        calibrated = CalibratedClassifierCV(estimator, cv=3, ensemble=ensemble).fit(X, names[Y])
        assert calibrated.score(X, names[Y]) > 0.9
