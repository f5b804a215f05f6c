import numpy as np
import pandas as pd
import pytest

from exprbench.data.load import load_dataset, study_from_frames
from exprbench.errors import InputError

LABEL = {"field": "kind", "positive": "tumour", "negative": "normal"}
KINDS = ["normal", "tumour"] * 6
NOISE = np.random.default_rng(1).normal(9, 0.3, 12)
TELLING = NOISE + [0, 3] * 6


@pytest.fixture
def logs(counts):
    return np.log2(counts.T + 1).rename_axis("sample")


@pytest.fixture(params=["columns", "rows", "frames"])
def study(request, tmp_path):
    """Load samples by genes, with the label beside them."""

    def study(values, **options):
        block = {"expression": {"path": str(tmp_path / "x.csv"), **options}, "label": LABEL}
        values = values.assign(kind=KINDS)
        if request.param == "frames":
            return study_from_frames("d", values, pd.DataFrame(), block)
        (values if request.param == "rows" else values.T).to_csv(tmp_path / "x.csv")
        return load_dataset("d", block)

    return study


@pytest.mark.parametrize("ids", [None, "{}_at", "g{}"])
def test_clinical_numbers_beside_the_genes_become_fields(study, logs, ids):
    genes = logs.set_axis([ids.format(n) for n in range(60)], axis=1) if ids else logs
    before = pd.DataFrame({"PSA": TELLING, "T": [1, 2, 3] * 4}, genes.index)
    loaded = study(before.join(genes).assign(BMI=NOISE, DFI=TELLING, tumor_purity=NOISE, PAM50_score=NOISE))
    assert loaded.features.index.tolist() == genes.columns.tolist()
    assert loaded.fields["DFI"].astype(float).tolist() == pytest.approx(TELLING)
    assert "'PSA', 'T', 'BMI'" in loaded.record.notes[-1]


def test_old_and_new_names_of_genes_stay(study, logs):
    names = ["XLOC_000001", "NEWGENE1", "RP11-34P13.7", "Her2"]
    loaded = study(logs.assign(**dict.fromkeys(names, TELLING)))
    assert loaded.features["gene"].tolist()[-4:] == [*names[:3], "ERBB2"]
    assert "Her2" not in study(logs.assign(ERBB2=NOISE, Her2=TELLING)).features.index
    assert "Her2" not in study(logs.assign(Her2=[0, 1, 2] * 4)).features.index
    assert "CA125" not in study(logs.assign(CA125=TELLING * 30)).features.index


def test_features_named_in_words_stay(study, logs):
    logs.columns = [f"C18:{n}" if n % 10 > 5 else "acid x" + "x" * n for n in range(60)]
    assert study(logs.assign(age=range(50, 62))).features.index.tolist() == logs.columns.tolist()


def test_among_the_genes_the_numbers_decide(study, logs):
    logs.insert(30, "age", range(50, 62))
    logs.insert(20, "HSPC", NOISE)
    assert set(logs) - set(study(logs).features.index) == {"age"}


@pytest.mark.parametrize(
    ("name", "place", "values"), [("PSA", 30, TELLING), ("v1", 30, [0.5, 2.5] * 6), ("OS", 60, NOISE)]
)
def test_a_doubtful_feature_stops_the_run(study, logs, name, place, values):
    logs.insert(place, name, values)
    with pytest.raises(InputError, match=rf'fields: \["{name}"\]'):
        study(logs)
    assert name in study(logs, fields=[name]).fields
    assert name in study(logs, features=[name]).features.index


def test_a_field_in_both_files_is_no_feature_unless_it_is_a_gene(load, matrix, table):
    genes = matrix.index.tolist()
    table["v1"], table["ESR1"] = [0.5, 1] * 3, ["+", "-"] * 3
    matrix.loc["v1"] = [0.5, 1] * 3
    assert load().features.index.tolist() == genes


@pytest.mark.parametrize("turned", [False, True])
def test_one_sample_to_be_scored(tmp_path, counts, turned):
    patient = counts.T.iloc[:1, :10].assign(age=61, OS=12.5, sex="F")
    patient.T.to_csv(tmp_path / "x.csv") if turned else patient.to_csv(tmp_path / "x.csv", index=False)
    study = load_dataset("d", {"expression": str(tmp_path / "x.csv"), "label": "none", "scored_only": True})
    assert study.values[0, :10].tolist() == counts.iloc[:10, 0].tolist()
    assert study.fields[["age", "sex"]].to_numpy().tolist() == [["61", "F"]]
