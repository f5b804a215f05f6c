import pandas as pd
import pytest

from exprbench.data.geo.fields import sample_table


def fields(*cells, field="characteristics_ch1", separator=None, **others):
    attributes = {field: list(cells), **others}
    return sample_table({"GSM1": attributes, "GSM2": attributes}, separator).iloc[0].to_dict()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Tissue:primary tumor", {"Tissue": "primary tumor"}),
        ("Tobacco Use : No", {"Tobacco Use": "No"}),
        ("event (survival; 1=yes, 0: no): 1", {"event (survival; 1=yes, 0: no)": "1"}),
        ("28S:18S ratio: 1.6", {"28S:18S ratio": "1.6"}),
        ("Quality = 28S to 18S: 1.6", {"Quality = 28S to 18S": "1.6"}),
        ("Lot = 7", {"Lot": "7"}),
        ("drug: A; B", {"drug": "A; B"}),
        ("MSI", {"characteristics": "MSI"}),
        ("12:30", {"characteristics": "12:30"}),
        ("grade:", {}),
    ],
)
def test_one_cell(cell, expected):
    assert fields(cell) == expected


def test_repeated_keys_and_keyless_cells_lose_nothing():
    assert fields("drug: A", "MSI", "Drug: B", "left") == {
        **{"drug": "A; B", "drug.1": "A", "drug.2": "B"},
        **{"characteristics": "MSI; left", "characteristics.1": "MSI", "characteristics.2": "left"},
    }


def test_packed_cells():
    cell = "Stage: A; Cens (0=event; 1=censored): 1; Sex: M;"
    assert fields(cell, separator=";") == {"Stage": "A", "Cens (0=event; 1=censored)": "1", "Sex": "M"}
    assert fields(
        "Clinical information: Size=2;left;Status=non-recur", field="description", separator=";"
    ) == {
        "Size": "2",
        "Status": "non-recur",
        "description": "left",
    }


def test_clashing_names():
    found = fields(
        *("Status: recur", "title: Dr", "age: 5", "sex: F"),
        status=["Public"],
        title=["array 1"],
        description=["age: 6", "sex: F"],
        characteristics_ch2=["age: 7"],
    )
    assert found == {
        **{"Status": "recur", "sample_status": "Public", "title": "array 1", "characteristics_title": "Dr"},
        **{"age": "5", "description_age": "6", "age_ch2": "7", "sex": "F"},
    }


def test_prose_with_a_colon_stays_a_description():
    table = sample_table({f"GSM{number}": {"description": [f"Patient {number}: ill"]} for number in (1, 2)})
    assert table.to_dict("list") == {"description": ["Patient 1: ill", "Patient 2: ill"]}


@pytest.mark.parametrize(
    ("file", "separator", "field", "counts"),
    [
        ("GSE14333_full_pdata.csv", ";", "DFS_Cens", {"0": 50, "1": 176, "NA": 64}),
        ("GSE13294_full_pdata.csv", None, "characteristics", {"MSI": 78, "MSS": 77}),
        ("GSE18105_full_pdata.csv", None, "metastasis", {"none": 67, "metastatic recurrence": 18}),
        ("GSE2109_full_pdata.csv.gz", None, "Primary Site", {"Breast": 366, "Colon": 343, "Kidney": 280}),
        (
            "GSE17536_full_pdata.csv",
            None,
            "dfs_event (disease free survival; cancer recurrence)",
            {"recurrence": 36, "no recurrence": 109, "NA": 32},
        ),
    ],
)
def test_real_sample_headers(shared, file, separator, field, counts):
    dump = pd.read_csv(
        shared / "geo-extras/phenotypes" / file, dtype=str, na_filter=False, encoding="latin-1"
    )
    samples = {}
    for row in dump.to_dict("records"):
        for column, cell in row.items():
            samples.setdefault(row["geo_accession"], {}).setdefault(column.split(".")[0], []).append(cell)
    assert counts.items() <= sample_table(samples, separator)[field].value_counts().to_dict().items()
