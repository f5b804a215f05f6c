import gzip

import pytest

from exprbench.errors import InputError
from exprbench.ontology.gmt import read_gmt

GMT = "mitosis\tCell division\tSTK6\tAURKA\tnovel\nantigen\t\tHLA_A\tB2M\n"


@pytest.mark.parametrize(
    "content",
    [GMT.encode(), gzip.compress(GMT.encode()), GMT.replace("\n", " \t\t\r\n\r\n").encode("utf-8-sig")],
    ids=["plain", "gzip", "spreadsheet"],
)
def test_sets_have_current_symbols(tmp_path, content):
    (tmp_path / "sets.gmt").write_bytes(content)
    sets, descriptions = read_gmt(tmp_path / "sets.gmt")
    assert sets == {"mitosis": {"AURKA", "novel"}, "antigen": {"HLA-A", "B2M"}}
    assert descriptions == {"mitosis": "Cell division", "antigen": ""}


@pytest.mark.parametrize(
    ("genes", "expected"), [("7157\t2099", {"TP53", "ESR1"}), ("Esr1\tActb", {"Esr1", "Actb"})]
)
def test_entrez_ids_and_other_species(tmp_path, genes, expected):
    (tmp_path / "sets.gmt").write_text(f"a\tna\t{genes}\n")
    assert read_gmt(tmp_path / "sets.gmt").sets == {"a": expected}


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no gene sets"), ("a,b,TP53", "line 1"), (GMT + "antigen\t\tMYC", "line 3.*antigen")],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "sets.gmt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_gmt(tmp_path / "sets.gmt")
