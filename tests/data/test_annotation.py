import pandas as pd
import pytest

from exprbench.data.annotation import describe_features, gene_columns
from exprbench.data.controls import are_controls
from exprbench.data.record import Record
from exprbench.errors import InputError


@pytest.mark.parametrize(
    ("ids", "genes"),
    [
        ("HLA_A SEPT9 TP53 TP53#2 novel1", "HLA-A SEPTIN9 TP53 TP53 novel1"),
        ("7157 2099", "TP53 ESR1"),
        ("ENSG00000141510.17 ENSG00000091831", "TP53 ESR1"),
        ("TP53|7157 ESR1|2099", "TP53 ESR1"),
        ("Trp53 Esr1 Egfr", "Trp53 Esr1 Egfr"),
        ("1007_s_at 1053_at", "1007_s_at 1053_at"),
        ("12 13 14 15 16", "12 13 14 15 16"),
    ],
)
def test_genes_from_feature_ids(ids, genes):
    features = describe_features(ids.split(), pd.DataFrame(), "auto", Record())
    assert features["gene"].tolist() == genes.split()
    assert features.index.is_unique


def test_the_meaning_of_ids_can_be_set():
    assert describe_features(["7157", "2099"], pd.DataFrame(), "probes", Record())["symbol"].isna().all()
    assert describe_features(["9", "10"], pd.DataFrame(), "genes", Record())["gene"].tolist() == [
        "NAT1",
        "NAT2",
    ]


def test_an_ambiguous_date_is_reported():
    record = Record()
    features = describe_features(["TP53", "ESR1", "1-Mar"], pd.DataFrame(), "auto", record)
    assert features["symbol"].isna().tolist() == [False, False, True]
    assert "'1-Mar'" in record.notes[0]


def test_annotation_table(load, matrix):
    matrix.index = [f"{n}_at" for n in range(12)]
    rows = [
        ("0_AT", "old name", "7157"),
        ("1_at", "SEPT9", "10801"),
        ("2_at", "TP53 /// ESR1", "7157 /// 2099"),
        ("3_at", "DDR1 /// MIR4640", ""),
        ("4_at", "---", "---"),
        ("5_at", "MYC", ""),
        ("5_at", "EGFR", ""),
        ("6_at", "KRAS", ""),
        ("6_at", "KRAS", ""),
    ]
    annotation = pd.DataFrame(rows, columns=["ID", "Gene Symbol", "ENTREZ_GENE_ID"])
    annotation.to_csv("a.csv", index=False)
    genes = load(annotation="a.csv").features["gene"].dropna().to_dict()
    assert genes == {"0_at": "TP53", "1_at": "SEPTIN9", "3_at": "DDR1", "6_at": "KRAS"}
    annotation.assign(ID="x").to_csv("a.csv", index=False)
    with pytest.raises(InputError, match="same platform"):
        load(annotation="a.csv")


def test_annotation_inside_the_matrix(load, matrix):
    genes = matrix.index.tolist()
    matrix.assign(symbol=genes).set_axis([f"{n}_at" for n in range(12)]).to_csv("probes.csv")
    matrix.assign(gene_name=[f"long description {n}" for n in range(12)]).to_csv("described.csv")
    for name in ["probes.csv", "described.csv"]:
        assert load(expression=name).features["gene"].tolist() == genes


@pytest.mark.parametrize(
    "cell",
    [
        "{}",
        "NM_1 // {0} // a protein // 1p1 // 0 /// NM_2 // {0} // a protein // 1p1 // 0",
        "NM_1 // RefSeq // Homo sapiens a protein (big) ({}), transcript variant 2, mRNA. // chr1",
    ],
)
def test_symbols_are_found_under_any_heading(matrix, cell):
    wells = [f"{row}{number}" for row in "CF" for number in (2, 3, 5, 7, 8, 9)]
    table = pd.DataFrame({"Well": wells, "Gene": "a clone", "Blast hit": matrix.index.map(cell.format)})
    assert gene_columns(table)["symbol"].tolist() == matrix.index.tolist()
    assert gene_columns(table[["Well", "Gene"]]).isna().all(axis=None)


def test_controls_by_id_and_by_the_platforms_mark():
    ids = ["AFFX-BioB-5_at", "POS_A(128)", "no_feature", "__ambiguous", "7", "8", "POSTN", "NEGR1", "9"]
    marks = {
        "CONTROL_TYPE": [""] * 4 + ["pos", "FALSE", "0", None, ""],
        "Code Class": [""] * 5 + ["Negative"] + ["Housekeeping"] * 3,
    }
    assert are_controls(ids, pd.DataFrame(marks)).tolist() == [True] * 6 + [False] * 3
