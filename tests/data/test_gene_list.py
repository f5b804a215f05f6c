import pytest

from exprbench.config.files import FileSettings
from exprbench.data.gene_list import read_gene_list
from exprbench.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nESR1\nERBB2\n",
        "\ufeffGene\r\ntp53\r\n\r\nESR1 \r\nHER2\r\nTP53",
        "# known genes\nTP53, ESR1, ERBB2",
        "rank,symbol,score\n1,TP53,0.9\n2,ESR1,0.5\n3,ERBB2,0.1\n",
        "entrez\n7157\n2099\n2064\n",
    ],
)
def test_gene_lists_as_people_save_them(tmp_path, text):
    (tmp_path / "genes.txt").write_text(text, encoding="utf-8")
    genes = read_gene_list(FileSettings(path=str(tmp_path / "genes.txt")), {"TP53", "ESR1", "A1BG"})
    assert genes == ["TP53", "ESR1", "ERBB2"]


def test_a_list_without_genes_is_refused(tmp_path):
    (tmp_path / "genes.txt").write_text("1007_s_at\n1053_at\n")
    with pytest.raises(InputError, match=r"genes\.txt: no gene was recognised"):
        read_gene_list(FileSettings(path=str(tmp_path / "genes.txt")), {"TP53"})
