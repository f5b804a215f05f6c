from pathlib import Path

import pandas as pd
import pytest

from exprbench.data.load import load_dataset
from exprbench.data.normalise import normalise
from exprbench.errors import InputError
from geo_examples import ANNOT, COUNTS, EMPTY_MATRIX, MATRIX, packed


@pytest.fixture
def load_series(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load_series(text, **keys):
        spec = {"geo": "GSE1001", "platform": "GPL7", "label": "none", **keys}
        packed(Path("resources/downloads/geo/GSE1001-GPL7.series.gz"), text)
        packed(Path("resources/downloads/geo/GSE1001-GPL7.annotation.gz"), ANNOT)
        return load_dataset("d", spec)

    return load_series


def test_a_series_with_a_supplementary_table_joined_by_title(load_series):
    Path("extra.csv").write_text("name,run\nSecond,b\nthird µ,c\nfirst,a\n", encoding="utf-8")
    study = load_series(MATRIX, samples="extra.csv", batch="run", group="age")
    assert study.fields["run"].to_dict() == {"GSM1": "a", "GSM2": "b", "GSM3": "c"}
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


def test_ncbis_counts_become_genes(load_series):
    packed(Path("resources/downloads/geo/GSE1001-GPL7.counts.gz"), COUNTS)
    study = load_series(EMPTY_MATRIX)
    assert study.features["gene"].tolist() == ["TP53", "MYC"]
    assert study.values.tolist() == [[10, 1], [30, 3]]
    assert "GSM2" in study.record.notes[0]


def test_a_platform_that_gives_only_refseq_accessions(load_series):
    load_series(MATRIX)
    table = "ID\tGB_ACC\n007\tNM_000546.6\n12\tNR_002819\n"
    text = f"^PLATFORM = GPL7\n!platform_table_begin\n{table}!platform_table_end\n"
    packed(Path("resources/downloads/geo/GSE1001-GPL7.annotation.gz"), text)
    study = load_dataset("d", {"geo": "GSE1001", "platform": "GPL7", "label": "none"})
    assert study.features["gene"].dropna().to_dict() == {"007": "TP53", "12": "MALAT1"}


def test_ratios_from_two_colours_are_logged(load_series, tmp_path):
    text = MATRIX.replace("!Sample_platform_id", '!Sample_channel_count\t"2"\t"2"\t"2"\n!Sample_platform_id')
    start, end = text.index("007\t"), text.index("!series_matrix_table_end")
    study = load_series(text[:start] + "a\t1\t2\t0.5\nb\t2\t1\t1\nc\t0.5\t1\t2\n" + text[end:])
    assert normalise(study, tmp_path / "out").genes["a"].tolist() == [0, 1, -1]


def test_a_missing_field_points_to_packed_cells(load_series):
    packed_cells = MATRIX.replace("grade: 3", "grade: 3; Sex: M; site: left")
    with pytest.raises(InputError, match="add `unpack: true`"):
        load_series(packed_cells, group="site")
    assert load_series(packed_cells, group="site", unpack=True).samples["group"].iloc[0] == "left"
    with pytest.raises(InputError, match=r"^(?!.*unpack).*no field 'site'"):
        load_series(MATRIX, group="site")


def test_a_series_without_annotation_says_so(load_series):
    spec = {"geo": "GSE1001", "platform": "GPL7", "label": "none"}
    load_series(MATRIX)
    Path("resources/downloads/geo/GSE1001-GPL7.annotation.gz").write_bytes(b"")
    assert "no annotation that names the genes of GPL7" in load_dataset("d", spec).record.notes[0]
