from pathlib import Path

import pandas as pd
import pytest

from exprbench.data.geo.addresses import geo_files
from exprbench.data.load import load_dataset
from exprbench.errors import InputError
from geo_examples import ANNOT, EMPTY_MATRIX, MATRIX, packed


@pytest.fixture
def load_series(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load_series(text, **keys):
        spec = {"geo": "GSE1001", "platform": "GPL7", "label": "none", **keys}
        files = geo_files(spec)
        Path(files["series"]).parent.mkdir(parents=True, exist_ok=True)
        packed(Path(files["series"]), text)
        packed(Path(files["annotation"]), ANNOT)
        return load_dataset("d", spec)

    return load_series


def test_a_series_with_a_supplementary_table_joined_by_title(load_series):
    Path("extra.csv").write_text("name,run\nSecond,b\nthird µ,c\nfirst,a\n", encoding="utf-8")
    study = load_series(MATRIX, samples="extra.csv", batch="run", group="age")
    assert study.samples["batch"].to_dict() == {"GSM1": "a", "GSM2": "b", "GSM3": "c"}
    assert study.samples["group"].fillna("").tolist() == ["50", "61", ""]
    assert study.features["gene"].dropna().to_dict() == {"007": "ESR1"}
    assert study.values[:, 2].tolist() == [5, 6, 70]


@pytest.mark.parametrize(
    "names", [["third µ", "first", "second"], ["GSM3_c.txt", "GSM1_a.txt", "GSM2_b.txt"]]
)
def test_rna_seq_values_come_from_a_file(load_series, names):
    with pytest.raises(InputError, match="expression: https"):
        load_series(EMPTY_MATRIX)
    pd.DataFrame([[30, 10, 20], [3, 1, 2]], ["TP53", "MYC"], names).to_csv("counts.csv")
    study = load_series(EMPTY_MATRIX, expression="counts.csv")
    assert study.samples["accession"].tolist() == ["GSM1", "GSM2", "GSM3"]
    assert study.values.tolist() == [[10, 1], [20, 2], [30, 3]]
