import pytest

from exprbench.errors import InputError
from patients import benchmark, patients

X, Y = patients(1, 60, n_genes=200)
TELLING, IDLE = list(X.columns[:4]), list(X.columns[-4:])


def test_a_telling_list_beats_random_ones_and_unmeasured_genes_are_named(tmp_path):
    (tmp_path / "genes.csv").write_text(
        "\ufeffgene,weight\r\n" + "".join(f"{gene},1\r\n" for gene in [*TELLING, "TP53"])
    )
    methods = {
        "published": {"method": "signature", "params": {"up": [*TELLING, "TP53"]}},
        "from_file": {"method": "lda", "genes": str(tmp_path / "genes.csv")},
        "idle": {"method": "lda", "genes": IDLE},
    }
    results = benchmark(X, Y, methods, random_lists=39)
    lists = results.gene_lists.set_index("method")
    assert list(lists["n_genes"]) == [4, 4, 4]
    assert list(lists["unmeasured"]) == ["TP53", "TP53", ""]
    assert list(lists["p_random"] <= 0.05) == [True, True, False]
    assert list(results.model("from_file").genes) == TELLING
    assert results.weights.query("method == 'published'")["weight"].gt(0).all()


def test_a_list_that_is_mostly_unmeasured_gets_a_status():
    results = benchmark(X, Y, ["nb", {"method": "lda", "genes": [TELLING[0], "TP53", "ESR1"]}])
    assert "not measured" in results.auc.set_index("method").loc["lda", "status"]


def test_a_signature_needs_its_genes():
    with pytest.raises(InputError, match="signature needs either"):
        benchmark(X, Y, ["signature"])
