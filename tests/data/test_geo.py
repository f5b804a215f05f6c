from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from exprbench.config.dataset import DatasetSettings
from exprbench.data.fetch import fetch_dataset
from exprbench.data.geo import soft
from exprbench.data.geo.addresses import geo_files
from exprbench.data.geo.read import read_geo, read_series_file
from exprbench.errors import InputError
from geo_examples import ANNOT, DATASET, EMPTY_MATRIX, FAMILY, MATRIX, packed


@pytest.fixture
def read(tmp_path):
    def read(series, annotation=None, **spec):
        texts = {"series": series, "annotation": annotation, "family": FAMILY}
        paths = {role: packed(tmp_path / role, text) for role, text in texts.items() if text is not None}
        return read_geo(DatasetSettings.of({"geo": "GSE1001", "platform": "GPL7", **spec}), paths)

    return read


def cells(table):
    return table.fillna("").to_numpy().tolist()


@pytest.mark.parametrize("text", [MATRIX, FAMILY], ids=["matrix", "family"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_both_formats_give_the_same_study(read, text, newline, monkeypatch):
    monkeypatch.setattr(soft, "_CHUNK", 1 if newline == "\n" else 97)
    study = read(text.replace("\n", newline), FAMILY.replace("\n", newline))
    assert study.values.index.tolist() == ["007", "NA", "12"]
    assert study.values.columns.tolist() == study.samples.index.tolist() == ["GSM1", "GSM2", "GSM3"]
    np.testing.assert_array_equal(study.values, [[1.5, 2.5, np.nan], [-3, np.nan, 4], [5, 6, 70]])
    assert cells(study.samples[["title", "source_name", "grade", "age"]]) == [
        ["first", "tumour", "3", "50"],
        ["second", "normal tissue", "", "61"],
        ["third µ", "tumour", "1", "NA"],
    ]
    assert cells(study.annotation.loc[:, "GB_ACC":"ENTREZ_GENE_ID"]) == [
        ["U1", '"5 prime', "TP53", "7157"],
        ["U2", "", "HBA1 /// HBA2", "3039 /// 3040"],
        ["", "", "---", ""],
    ]
    assert (study.organism, study.two_colour) == ("Homo sapiens", False)


def test_the_platform_is_never_guessed(read):
    assert read(MATRIX, platform=None).platform == "GPL7"
    assert read(FAMILY, platform="GPL8").values.to_dict() == {"GSM4": {"x": 1}}
    with pytest.raises(InputError, match=r"several platforms.*GPL8, GPL7"):
        read(FAMILY, platform=None)
    with pytest.raises(InputError, match=r"no samples on GPL9.*GPL7, GPL8"):
        read(MATRIX, platform="GPL9")


def test_annot_file(read):
    assert read(MATRIX, ANNOT).annotation["Gene symbol"].fillna("").tolist() == ["ESR1", "", "HBA1///HBA2"]
    with pytest.raises(InputError, match="no table for GPL7"):
        read(MATRIX, ANNOT.replace("GPL7", "GPL8"))


def test_a_series_file_on_disk(tmp_path):
    matrix = read_series_file(packed(tmp_path / "matrix", MATRIX))
    assert (matrix.accession, matrix.platform, matrix.values.shape) == ("GSE1001", "GPL7", (3, 3))
    assert matrix.annotation is None and matrix.declared_values is None
    family = read_series_file(packed(tmp_path / "one", FAMILY.replace("!Series_platform_id = GPL8\n", "")))
    assert family.annotation["Gene Symbol"]["007"] == "TP53"
    with pytest.raises(InputError, match=r"`geo: GSE1001`.*GPL8, GPL7"):
        read_series_file(packed(tmp_path / "two", FAMILY))


def test_sequencing_is_judged_by_the_platforms_samples(read):
    types = "!Series_type = Expression profiling by array\n!Series_type = Other\n!Series_platform_id = GPL8"
    family = FAMILY.replace("!Series_platform_id = GPL8", types)
    for platform, kind in {"GPL7": "RNA", "GPL8": "SRA"}.items():
        line = f"!Sample_platform_id = {platform}"
        family = family.replace(line, f"!Sample_type = {kind}\n{line}")
    assert (read(family).sequenced, read(family, platform="GPL8").sequenced) == (False, True)


def test_series_table(read):
    samples = read(MATRIX, series_table="clinical table").samples
    assert cells(samples[["relapse (1=True)", "grade", "geo_grade"]]) == [
        ["0", "", "3"],
        [""] * 3,
        ["1", "low", "1"],
    ]
    with pytest.raises(InputError, match="Scanner settings, Clinical table"):
        read(MATRIX, series_table="outcome")


def test_a_series_table_says_which_samples_it_lacks(read):
    assert read(MATRIX, series_table="clinical table").notes[0].endswith("has no row for 'GSM2'.")


def test_dataset(read):
    study = read(DATASET, geo="GDS5", platform=None)
    np.testing.assert_array_equal(study.values, [[1, np.nan], [3, 4]])
    assert cells(study.samples[["disease state", "source_name"]]) == [["well", "liver"], ["ill", "lung"]]
    assert cells(study.annotation) == [["Trp53"], ["AI123456"]]
    assert (study.organism, study.two_colour) == ("Mus musculus", True)


def test_an_empty_matrix_says_what_to_do(read):
    study = read(EMPTY_MATRIX)
    assert study.values.shape == (0, 3)
    with pytest.raises(InputError, match=r"dataset:\s+expression: https://files.test/GSE1001_counts.csv.gz$"):
        study.require_values()


DAMAGED = {
    "no end": MATRIX.removesuffix("!series_matrix_table_end\n"),
    "before its table": MATRIX[:400],
    "2 of 3 rows": MATRIX.replace("12\t5\t6\t7e1\n", ""),
    "columns are not the samples": MATRIX.replace('"ID_REF"\t"GSM1"', '"ID_REF"\t"GSM9"'),
    "2 cells for 3 samples": MATRIX.replace('"first"\t', ""),
    "'high' in row 12, column GSM2": MATRIX.replace("\t6\t", "\thigh\t"),
    "not a whole table": MATRIX.replace("\t6\t", "\t6\t6\t"),
    "more cells in its first row": MATRIX.replace("\t1.5\t", "\t1\t1\t1\t"),
    "holds GSE2, not GSE1001": MATRIX.replace('"GSE1001"', '"GSE2"'),
    "in the table of GSM3": FAMILY[:-25],
    "GSM3 lacks its table": FAMILY[: FAMILY.rindex("#VALUE")],
    "lacks 1 of the series' samples": FAMILY[: FAMILY.index("^SAMPLE = GSM3")],
    "GSM1, has no column VALUE": FAMILY.replace("\tVALUE\t", "\tSIGNAL\t"),
    "not a GEO series": "<html>Are you a robot?</html>",
}


@pytest.mark.parametrize("message", DAMAGED)
def test_damaged_files(read, message):
    with pytest.raises(InputError, match=message):
        read(DAMAGED[message])


def test_a_cut_gzip(tmp_path):
    path = packed(tmp_path / "series", MATRIX)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="cut short"):
        read_series_file(path)


@pytest.fixture
def real(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def real(study):
        geo, _, platform = study.partition("-")
        settings = DatasetSettings(geo=geo, platform=platform or None, expression="unread.tsv")
        fetch_dataset(settings, str(shared / "mirror"))
        return read_geo(settings, {role: file.path for role, file in geo_files(settings).items()})

    return real


# The sums are those of GEOquery 2.66.0 for matrices and GEOparse 2.0.4 for SOFT files.
@pytest.mark.parametrize(
    ("name", "shape", "total", "missing", "field", "counts"),
    [
        ("GSE14520-GPL571", (22268, 43), 4974038.178, 0, "Tissue", [22, 19, 1, 1]),
        ("GSE17215", (22277, 6), 98951701.768, 0, "agent", [3, 3]),
        ("GSE19161", (658, 61), 269210.401, 0, "event indicator", [32, 29]),
        ("GSE51280", (123, 24), -12604.323, 29, "clinicalbenefit", [12, 12]),
        ("GSE12080", (4042, 16), -3121.904, 187, "ER", [11, 5]),
        ("GSE99709", (0, 12), 0, 0, "treated with", [6, 6]),
    ],
)
def test_real_series(real, name, shape, total, missing, field, counts):
    study = real(name)
    assert (study.values.shape, study.values.isna().sum().sum()) == (shape, missing)
    assert np.nansum(study.values) == pytest.approx(total, abs=1e-3)
    assert study.samples[field].value_counts().tolist() == counts
    assert study.two_colour == (name == "GSE12080")


def test_real_series_on_two_platforms_and_its_dataset(real):
    first, second, curated = real("GSE781-GPL96"), real("GSE781-GPL97"), real("GDS507")
    assert np.sum(first.values.to_numpy()) + np.sum(second.values.to_numpy()) == pytest.approx(
        588680960.6, abs=0.01
    )
    assert first.samples["source_name"].value_counts().tolist() == [9, 8]
    symbols = first.annotation["Gene Symbol"]
    assert (len(symbols), symbols.isna().sum(), symbols.str.contains("///").sum()) == (22283, 1288, 862)
    pd.testing.assert_frame_equal(curated.values, second.values, check_like=True)
    assert curated.samples["disease state"].value_counts().to_dict() == {"RCC": 9, "normal": 8}


@pytest.mark.parametrize("name", ["GSE19161", "GSE51280"])
def test_real_matrix_equals_its_family_file_and_geoparse(real, name):
    from GEOparse import get_GEO

    matrix, path = real(name), Path(f"resources/downloads/geo/{name}.annotation.gz").resolve()
    family = read_series_file(path)
    pd.testing.assert_frame_equal(matrix.values, family.values, check_like=True)
    submitted = matrix.samples.loc[:, :"title"]
    pd.testing.assert_frame_equal(submitted, family.samples[submitted.columns])
    theirs = get_GEO(filepath=str(path), silent=True).pivot_samples("VALUE").rename(index=str)
    np.testing.assert_allclose(family.values, theirs.loc[family.values.index, family.values.columns])
