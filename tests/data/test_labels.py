import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from exprbench.errors import InputError


def labels(study):
    return study.samples["label"].fillna("").tolist()


@pytest.mark.parametrize(
    ("cells", "label", "classes", "expected"),
    [
        (" Yes|no|YES|No|NA|", "{positive: yes, negative: no}", ["No", "YES"], "1010--"),
        ("4.0|3|4|3.0|?|--", "{positive: 4, negative: '3'}", ["3", "4"], "1010--"),
        (
            "recur|non-recur|recur|non-recur|ND|x",
            "{positive: recur, negative: non-recur, unlabelled: x}",
            ["non-recur", "recur"],
            "1010--",
        ),
        ("ND|none|ND|none|x|x", "{positive: ND, negative: none, ignore: [x]}", ["none", "ND"], "1010"),
        ("1|2|3|4|5|5", "{classes: [{low: [1, 2]}, [3, 4], 5]}", ["low", "3+4", "5"], "001122"),
    ],
)
def test_class_labels(load, table, cells, label, classes, expected):
    table["kind"] = cells.split("|")
    study = load(label={"field": "Kind", **yaml.safe_load(label)})
    assert study.classes == classes
    assert labels(study) == ["" if code == "-" else classes[int(code)] for code in expected]
    assert sum(len(removal["names"]) for removal in study.record.removals) == 6 - len(expected)


@pytest.mark.parametrize("horizon", [60, "5 years"])
def test_outcome_labels(load, table, horizon):
    table["relapse"], table["time"] = [1, 1, 1, 0, 0, 0], ["12,5", "60", "61 months", "60", "59.9", "NA"]
    study = load(label={"event": "relapse", "time": "time", "unit": "months", "horizon": horizon})
    assert study.classes == ["no_event", "event"]
    assert labels(study) == ["event", "event", "no_event", "no_event", "", ""]


def test_outcome_faults(load, table):
    table["relapse"], table["time"] = [1, 0] * 3, [1, 2, 3, 4, 5, 6]
    label = {"event": "relapse", "time": "time", "horizon": 60}
    with pytest.raises(InputError, match=r"runs from 1 to 6: check label\.unit"):
        load(label=label)
    table["time"] = [1, 2, -3, 4, 5, 6]
    with pytest.raises(InputError, match="sample 'P-3' has '-3'"):
        load(label=label)


def test_the_advice_for_a_missing_label_can_be_pasted(load, table):
    table["kind"] = ["tumour: big", "normal"] * 2 + ["normal", "odd"]
    with pytest.raises(InputError, match=r"kind +'normal' \(3\), 'tumour: big' \(2\)") as error:
        load(label=None)
    pasted = yaml.safe_load(re.search(r"label: \{.*", str(error.value))[0])
    assert load(**pasted).classes == ["normal", "tumour: big"]


def test_one_unlabelled_sample(load, matrix):
    matrix[["P-1"]].to_csv("x.csv")
    study = load(expression="x.csv", samples=None, label="none")
    assert (study.classes, labels(study), study.values.shape) == ([], [""], (1, 12))


def test_filters_derived_fields_groups_and_accessions(load, table):
    table["title"] = ["pt1 a", "PT1 b", "pt2 a", "pt2 b", "pt3 a", "pt3 b"]
    table["site"] = ["x", "x", "y", "y", "z", ""]
    table["geo"] = [f"gsm{n}" for n in range(6)]
    derive = {"patient": {"from": "title", "pattern": r"^(\w+) "}}
    study = load(
        derive=derive, group="patient", batch="site", keep={"site": ["x", "y", "z"]}, drop={"site": "z"}
    )
    assert study.record.facts["batch_fields"] == ["site"]
    assert study.samples.join(study.fields)[["group", "site", "accession"]].to_numpy().tolist() == [
        ["PT1", "x", "GSM0"],
        ["PT1", "x", "GSM1"],
        ["pt2", "y", "GSM2"],
        ["pt2", "y", "GSM3"],
    ]
    assert study.record.removed_table()["name"].tolist() == ["P-6", "P-5"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"label": {"field": "kind", "classes": ["tumor", "normal"]}}, r"does not list: 'tumour' \(3\)"),
        ({"label": {"field": "knid", "classes": ["a", "b"]}}, "Did you mean 'kind'"),
        ({"keep": {"kind": "tumour"}}, "class 'normal' has 0 sample"),
        ({"drop": {"sample": ["P-1", "P-3"]}}, "class 'normal' has 1 sample"),
        ({"drop": {"kind": "tumor"}}, "no sample has 'tumor'"),
        ({"group": "kind"}, "all the samples of class 'normal' are in one group"),
        ({"group": "blank"}, "empty in every sample"),
        ({"derive": {"x": {"from": "kind", "pattern": "z"}}}, "matches no value"),
        ({"label": {"field": "kind", "classes": ["normal", "tumour"], "counts": {"tumour": 4}}}, "expects 4"),
        ({"samples": {"path": "s.tsv", "sha256": "0" * 64}}, "sha256"),
    ],
)
def test_faults_found_in_the_files(load, table, changes, message):
    table["blank"] = ""
    with pytest.raises(InputError, match=message):
        load(**changes)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("label: {field: a, positive: x}", "both label.positive and label.negative"),
        ("label: {field: a}", "either `positive`"),
        ("label: {field: a, positive: 1, negative: '1.0'}", "two meanings"),
        ("label: {event: a, time: b}", "`event`, `time` and `horizon`"),
        ("label: {event: a, time: b, horizon: 5 years}", "label.unit"),
        ("label: {event: DFS_Cens, time: b, horizon: 5}", "1 may mean"),
        ("platform: GPL96", "goes with `geo`"),
        ("samples: {sheet: a}", "either `path` or `url`"),
        ("samples: {path: a, samples_in: rows}", "under `expression`"),
        ("derive: {a: {from: b, pattern: '('}}", "not a regular expression"),
    ],
)
def test_contradictory_keys(load, block, message):
    with pytest.raises(InputError, match=f"Dataset 'mine': .*{re.escape(message)}"):
        load(**yaml.safe_load(block))


def test_unmatched_and_repeated_samples(load, table):
    table.replace("P-6", "Q").to_csv("x.csv", index=False)
    with pytest.raises(InputError, match="no row for the matrix's 'P-6', and lists 'Q'"):
        load(samples="x.csv")
    assert load(samples="x.csv", unmatched="drop").record.removed_table()["name"].tolist() == ["P-6", "Q"]
    pd.concat([table, table[:1].assign(kind="tumour")]).to_csv("x.csv", index=False)
    with pytest.raises(InputError, match="rows 2, 8 name the same sample, but differ in 'kind'"):
        load(samples="x.csv")


def test_a_row_for_each_run(load, table):
    pd.concat([table.assign(run="b"), table.assign(run="a", kind="")]).to_csv("x.csv", index=False)
    study = load(samples="x.csv")
    assert (labels(study), set(study.fields["run"])) == (table["kind"].tolist(), {"a / b"})


def test_a_patients_row_serves_each_of_the_barcodes(load, matrix):
    matrix.columns = [f"TCGA.AB.{patient}.{part}A.11R" for patient in (1, 11, 12) for part in ("01", "06")]
    patients = pd.DataFrame(
        {"id": ["TCGA-AB-12", "TCGA-AB-11", "TCGA-AB-1"], "kind": ["normal", "x", "tumour"]}
    )
    patients.replace("x", "normal").to_csv("x.csv", index=False)
    assert labels(load(samples="x.csv")) == ["tumour"] * 2 + ["normal"] * 4
    with pytest.raises(InputError, match="lists the samples in another order"):
        load(
            expression={"path": "m.tsv", "columns": "*.01A.11R"},
            samples={"path": "x.csv", "match": "position"},
        )


def test_position_is_not_suggested_where_names_disagree(load, table):
    table["sample"] = list("uvwxyz")
    with pytest.raises(InputError, match=r"Use the same names in both files\.$"):
        load()


@pytest.mark.parametrize("codes", ["0 1 0 1 0 1", "normal tumour normal tumour normal tumour", "N T N T N T"])
def test_cls_files(load, table, codes):
    Path("x.cls").write_text(f"6 2 1\n# normal tumour\n{codes}\n")
    label = {"field": "class", "classes": ["normal", "tumour"]}
    assert labels(load(samples="x.cls", label=label)) == table["kind"].tolist()
    Path("x.cls").write_text("6 2 1\n# normal tumour\n1 0 1 0 1 0\n")
    with pytest.raises(InputError, match="unclear which code means 'normal'"):
        load(samples="x.cls", label=label)


def test_two_columns_that_could_name_the_samples(load, matrix, table):
    table.insert(0, "partner", table["sample"].to_numpy()[::-1])
    with pytest.raises(InputError, match="id_column"):
        load()
    assert labels(load(samples={"path": "s.tsv", "id_column": "sample"})) == table["kind"].tolist()


def test_a_sample_table_as_people_save_it(load, table):
    rows = "".join(f" {kind.upper()} ;{name}\r\n;\r\n" for name, kind in table.to_numpy()[::-1])
    Path("x.csv").write_bytes(f"\ufeffOur cohort;\r\nKind ;Id\r\n{rows}* checked twice\r\n".encode())
    assert labels(load(samples="x.csv")) == table["kind"].tolist()


def test_an_empty_sample_is_removed_on_record(load, matrix):
    matrix["P-2"] = np.nan
    assert load().record.removed_table()["name"].tolist() == ["P-2"]
