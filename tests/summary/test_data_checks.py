import numpy as np
import pytest
from sklearn.decomposition import PCA

from exprbench.summary.data_checks import principal_components
from report_examples import real_run, write_study
from synthetic import dataset_of, study

BATCHES = {
    "one per class": (lambda y: y, "inseparable", 1),
    "mostly one per class": (lambda y: np.where(np.arange(40) % 10, y, 1 - y), "linked", 0.9),
    "one for all": (lambda y: 0 * y, "none", 0.5),
    # Scored on its own labels, such a batch would seem to predict the class.
    "many small": (lambda y: np.random.default_rng(1).permutation(40) // 2, "none", None),
}


def checked(folder, **design):
    block = write_study(folder, "d", per_class=20, **design) | {"batch": "plate", "group": "none"}
    results = real_run({"d": block}, ["nb"], cv={"repeats": 1})
    return results.data_checks.iloc[0], results.batches


@pytest.mark.parametrize(("batch", "finding", "area"), BATCHES.values(), ids=BATCHES)
def test_batch_findings(tmp_path, batch, finding, area):
    row, counts = checked(tmp_path, batch=batch)
    assert row["batch_finding"] == finding
    assert counts.groupby("label")["n_samples"].sum().to_dict() == {"low": 20, "high": 20}
    assert row["batch_auc"] == pytest.approx(area, abs=0.03) if area else row["batch_auc"] < 0.7


def test_one_class_of_three_in_a_batch_of_its_own_cannot_be_separated(tmp_path):
    row, _ = checked(tmp_path, classes=("a", "b", "c"), batch=lambda y: y // 2)
    assert row["batch_finding"] == "inseparable"


def test_principal_components_match_scikit_learn():
    dataset = dataset_of("d", *study(0))
    ours, theirs = principal_components(dataset), PCA(2).fit(dataset.genes)
    np.testing.assert_allclose(ours[["pc1", "pc2"]].abs(), np.abs(theirs.transform(dataset.genes)), atol=1e-4)
    shares = ours.loc[0, ["pc1_variance", "pc2_variance"]].astype(float)
    np.testing.assert_allclose(shares, theirs.explained_variance_ratio_, atol=1e-4)
