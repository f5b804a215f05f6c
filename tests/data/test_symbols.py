import pandas as pd
import pytest

from exprbench.data.symbols import current_genes, id_kind, updated_symbols
from exprbench.paths import RESOURCES


@pytest.mark.parametrize(
    ("name", "symbol", "how"),
    [
        (" TP53 ", "TP53", "current"),
        ("HLA_A", "HLA-A", "punctuation"),
        ("HLA.DRB1", "HLA-DRB1", "punctuation"),
        ("C4B_2", "C4B_2", "current"),
        ("C1ORF43", "C1orf43", "letter case"),
        ("STK6", "AURKA", "alias"),
        ("SEPT2", "SEPTIN2", "alias"),
        ("GBA", "GBA1", "alias"),  # also a name of its pseudogene
        ("AR", "AR", "current"),  # also an alias of AREG
        ("AIM1", "", "ambiguous"),
        ("7157", "TP53", "entrez"),
        ("ENSG00000141510.17", "TP53", "ensembl"),
        ("ENSMUSG00000059552", "", "unknown"),
        ("1007_s_at", "", "unknown"),
        ("HBA1///HBA2", "", "unknown"),
        ("2-Sep", "SEPTIN2", "date"),
        ("Mar-05", "MARCHF5", "date"),
        ("07. Sep", "SEPTIN7", "date"),
        ("15-Sep", "SELENOF", "date"),
        ("1-Dec", "DELEC1", "date"),
        ("2021-09-11 00:00:00", "SEPTIN11", "date"),
        ("9/2/2021", "SEPTIN2", "date"),
        ("1-Mar", "", "ambiguous date"),  # MARCH1 or MARC1
        ("3/9/2021", "", "ambiguous date"),  # MARCH9 or SEPT3
        ("2002-09-01", "", "ambiguous date"),  # SEPT1 or SEPT2
        ("25-Nov", "", "ambiguous date"),
    ],
)
def test_resolution(name, symbol, how):
    assert current_genes([name]).fillna("")[["symbol", "how"]].to_numpy().tolist() == [[symbol, how]]


def test_one_row_per_id_in_order():
    genes = current_genes(["ESR1", "", "HBD", None, "ESR1"])
    assert genes["entrez"].fillna("").tolist() == ["2099", "", "3045", "", "2099"]
    assert current_genes([]).shape == (0, 3)


def test_a_number_among_symbols_is_a_date_and_no_entrez_id():
    genes = current_genes([*(f"RPL{number}" for number in range(3, 33)), "44441", "7157"])
    assert genes["symbol"].fillna("").tolist()[-2:] == ["SEPTIN2", ""]


@pytest.mark.parametrize(
    ("ids", "kind"),
    [
        (["TP53", "esr1", "STK6", "novel"], "symbol"),
        (["C1orf43", "C9orf72", "TP53"], "symbol"),
        (["7157", "2099", "1", "3045"], "entrez"),
        ([str(number) for number in range(12, 31)], "unknown"),
        ([str(number) for number in range(1, 22000, 40)], "unknown"),
        ([str(number) for number in range(7892501, 7899000, 7)], "unknown"),
        (["ENSG00000141510", "ENSG00000091831.2"], "ensembl"),
        (["Trp53", "Esr1", "Actb", "C3", "0610007P14Rik"], "other species"),
        (["1007_s_at", "1053_at"], "unknown"),
        ([], "unknown"),
    ],
)
def test_kind_of_list(ids, kind):
    assert id_kind(current_genes(ids)) == kind


def test_only_human_lists_are_updated():
    assert updated_symbols(["STK6", "novel"]) == {"STK6": "AURKA", "novel": "novel"}
    assert updated_symbols(["Esr1", "Actb"]) == {"Esr1": "Esr1", "Actb": "Actb"}


def test_nearly_all_genes_of_an_old_study_are_found():
    ids = pd.read_csv(RESOURCES / "example/gse4335.expr.tsv.gz", sep="\t", usecols=["gene"])["gene"]
    genes = current_genes(ids.tolist())
    assert (genes["how"] == "current").mean() < 0.9 < 0.99 < genes["symbol"].notna().mean()
