import pandas as pd
import pytest

from exprbench.data.annotation import describe_features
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
    features = describe_features(ids.split(), None, "auto", Record())
    assert features["gene"].tolist() == genes.split()
    assert features.index.is_unique


def test_the_meaning_of_ids_can_be_set():
    assert describe_features(["7157", "2099"], None, "probes", Record())["symbol"].isna().all()
    assert describe_features(["9", "10"], None, "genes", Record())["gene"].tolist() == ["NAT1", "NAT2"]


def test_an_ambiguous_date_is_reported():
    record = Record()
    features = describe_features(["TP53", "ESR1", "1-Mar"], None, "auto", record)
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
