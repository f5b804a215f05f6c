import pytest

import exprbench
from exprbench.errors import InputError
from exprbench.stats.auc import auc
from patients import patients

LABEL = {"field": "class", "positive": "ill", "negative": "healthy"}


def write(folder, name, X, y):
    X.T.to_csv(folder / f"{name}.csv")
    y.rename("class").to_csv(folder / f"{name}_samples.csv", index_label="sample")
    return {
        "expression": str(folder / f"{name}.csv"),
        "samples": str(folder / f"{name}_samples.csv"),
        "values": "log",
    }


@pytest.fixture
def config(tmp_path):
    studies = {f"s{seed}": write(tmp_path, f"s{seed}", *patients(seed, 30, 200)) for seed in (1, 2, 3)}
    datasets = {name: block | {"label": LABEL, "family": "disease"} for name, block in studies.items()}
    datasets["mine"] = write(tmp_path, "mine", *patients(4, 40, 200))
    settings = {
        "methods": ["nb"],
        "targets": ["s1"],
        "probabilities": False,
        "cv": {"folds": 2, "repeats": 1},
    }
    return {"datasets": datasets, "apply": [{"train": "disease", "to": "mine"}]} | settings


def test_a_family_ranks_an_unlabelled_cohort_and_says_what_to_expect(config, tmp_path):
    results, y = exprbench.run(config, progress=False), patients(4, 40, 200)[1]
    scores = results.applied.set_index("sample").loc[y.index]
    assert auc((y == "ill").to_numpy(), scores["score"].to_numpy()) > 0.9
    assert set(scores["status"]) == {"rank only"}
    expected = results.leave_one_study_out.set_index("dataset")
    assert (expected["auc"][["s1", "s2", "s3"]] > 0.8).all()
    assert expected.loc["s2", "sources"] == "s1 s3"
    assert "a higher score means ill" in results.verdict
    assert y.index[0] in results.save(tmp_path / "out").read_text()


def test_a_copy_of_a_study_does_not_teach_it_its_labels(config, tmp_path):
    X, y = patients(5, 60, 2000, shift=0)
    studies = {"a": (X, y), "copy": (X, y), "b": patients(6, 30, 2000, shift=0)}
    datasets = {
        name: write(tmp_path, name, *study) | {"label": LABEL, "family": "f"}
        for name, study in studies.items()
    }
    config |= {"datasets": datasets, "targets": ["a"], "apply": [], "analyses": ["leave_one_study_out"]}
    row = exprbench.run(config, progress=False).leave_one_study_out.set_index("dataset").loc["a"]
    assert row["sources"] == "b"
    assert row["ci_low"] < 0.5


def test_a_family_takes_no_methods(config):
    config["apply"][0]["methods"] = ["nb"]
    with pytest.raises(InputError, match="takes no `methods`"):
        exprbench.run(config, progress=False)
