"""Made-up files in the layouts of real tools. Each folder has a dataset block and the right result."""

import shutil
from pathlib import Path

import pytest
import yaml

from exprbench.config.dataset import DatasetSettings
from exprbench.data.fetch import fetch_dataset
from exprbench.data.load import load_dataset
from exprbench.data.normalise import normalise

CASES = Path(__file__).parent / "cases"


@pytest.fixture(params=sorted(path.name for path in CASES.iterdir()))
def case(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES / request.param, tmp_path / "case"))
    block, expected = (yaml.safe_load(Path(f"{name}.yaml").read_text()) for name in ("dataset", "expected"))
    fetch_dataset(DatasetSettings.of(block), expected.get("mirror"))
    return load_dataset("case", block), expected


def test_the_samples_and_values_are_read(case):
    study, expected = case
    assert len(study.samples) == expected["n_samples"]
    assert study.record.facts["class_counts"] == expected["class_counts"]
    assert not study.samples.index.isin(expected.get("absent_samples", [])).any()
    assert study.samples["label"].to_dict().items() >= expected.get("labels", {}).items()
    measured = study.features[~study.features["control"]]
    assert len(measured) == 80
    assert not {*measured.index, *measured["gene"]} & set(expected["absent_features"])
    for spot in expected["spot_values"]:
        row = study.samples.index.get_loc(spot["sample"]) if len(study.samples) > 1 else 0
        assert study.values[row, study.features["gene"] == spot["gene"]] == pytest.approx([spot["value"]])


def test_the_kind_of_values_is_found(case):
    study, expected = case
    dataset = normalise(study)
    kinds = expected["values"]
    assert dataset.record["values"] in ([kinds] if isinstance(kinds, str) else kinds)
    assert not set(dataset.probes) & set(expected["absent_features"])
    assert dataset.genes.shape[1] == expected.get("genes_kept", dataset.genes.shape[1])
