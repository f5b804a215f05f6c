import numpy as np
import pandas as pd
import pytest

from exprbench.errors import CannotFit
from exprbench.methods.constraints import check_parameters
from exprbench.methods.linear.signature import SignatureClassifier
from methods.cohorts import cohort

VALUES, Y = cohort(30, 7, effect=3)
X = pd.DataFrame(VALUES, columns=["TP53", "ESR1", "ERBB2", "SEPTIN2", "MKI67", "KLF2", "HER2"])


def test_the_labels_move_only_the_boundary():
    expected = X[["TP53", "ESR1"]].mean(axis=1) - X["KLF2"]
    for y in (Y, 1 - Y, np.arange(30) < 3):
        score = SignatureClassifier(["TP53", "ESR1", "ESR1"], ["KLF2"]).fit(X, y).decision_function(X)
        assert np.ptp(score - expected) < 1e-12
        assert score[y == 1].mean() == pytest.approx(-score[y == 0].mean())


def test_older_names_and_ids_are_found_and_a_column_as_written_wins():
    weights = {7157: 1, "ENSG00000091831": 2, "SEPT2": -3, "HER2": 4, "mki67": 5, "GBP5": 6}
    described = SignatureClassifier(weights=weights).fit(X, Y).describe()
    assert described.weights == {"TP53": 1, "ESR1": 2, "SEPTIN2": -3, "HER2": 4, "MKI67": 5}
    assert described.unmeasured == ("GBP5",)
    assert SignatureClassifier([2099]).fit(X, Y).describe().features == ("ESR1",)


def test_half_of_the_genes_must_be_measured():
    assert SignatureClassifier(["TP53", "GBP5"]).fit(X, Y).describe().weights == {"TP53": 1}
    with pytest.raises(CannotFit, match="2 of the signature's 3 genes are not measured: GBP5, DUSP3"):
        SignatureClassifier(["TP53", "GBP5"], ["DUSP3"]).fit(X, Y)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({}, "needs either"),
        ({"up": ["A"], "weights": {"A": 1}}, "needs either"),
        ({"up": "TP53"}, "'up' parameter"),
        ({"up": ["A", False]}, "in quotes"),
        ({"up": ["A", "B"], "down": ["B"]}, "B is in both"),
        ({"weights": {"A": "high"}}, "weight of A"),
        ({"weights": {"A": np.nan}}, "weight of A"),
    ],
)
def test_a_faulty_signature_is_refused_before_any_fit(params, message):
    with pytest.raises(ValueError, match=message):
        check_parameters(SignatureClassifier(**params))
