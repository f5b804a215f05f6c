import numpy as np
import pytest
from exprbench.report.batches import check_batches
from sklearn.decomposition import PCA

from exprbench.report.sections.data import principal_components
from report_examples import simulated_run

ONE = {"d": {"svm": 1}}
BATCHES = {
    "one per class": (lambda y: y, "inseparable", 1),
    "mostly one per class": (lambda y: np.where(np.arange(40) % 10, y, 1 - y), "linked", 0.9),
    "one for all": (lambda y: 0 * y, "none", 0.5),
    # Scored on its own labels, such a batch would seem to predict the class.
    "many small": (lambda y: np.random.default_rng(1).permutation(40) // 2, "none", None),
}


@pytest.mark.parametrize(("batch", "finding", "area"), BATCHES.values(), ids=BATCHES)
def test_batch_findings(tmp_path, batch, finding, area):
    check = check_batches(simulated_run(tmp_path, ONE, batch=lambda y: batch(y).astype(str)), "d")
    assert check.finding == finding
    assert check.counts.sum().to_dict() == {"low": 20, "high": 20}
    assert check.figures["auc"] == pytest.approx(area, abs=0.03) if area else check.figures["auc"] < 0.7


def test_one_class_of_three_in_a_batch_of_its_own_cannot_be_separated(tmp_path):
    run = simulated_run(tmp_path, ONE, classes=("a", "b", "c"), batch=lambda y: (y == 2).astype(str))
    assert check_batches(run, "d").finding == "inseparable"


def test_principal_components_match_scikit_learn(tmp_path):
    dataset = simulated_run(tmp_path, ONE).dataset("d")
    ours, theirs = principal_components(dataset), PCA(2).fit(dataset.genes)
    np.testing.assert_allclose(ours[["pc1", "pc2"]].abs(), np.abs(theirs.transform(dataset.genes)), atol=1e-4)
    shares = ours.loc[0, ["pc1_variance", "pc2_variance"]].astype(float)
    np.testing.assert_allclose(shares, theirs.explained_variance_ratio_, atol=1e-4)
