import numpy as np
import pandas as pd
import pytest
from exprbench.discovery.agreement import agreement
from exprbench.discovery.comparator import compare
from exprbench.discovery.coverage import coverage, read_gene_list
from exprbench.discovery.enrichment import enrichment
from exprbench.discovery.files import TERM_TABLES
from scipy.stats import hypergeom

from discovery_examples import GENES, TERMS, discover, expression, settings_with, target_of, write_ontology
from exprbench.errors import InputError
from exprbench.tables import write_table


def test_enrichment_is_the_hypergeometric_tail_adjusted_over_all_testable_sets():
    sets = {
        "hit": [*GENES[:10], "unmeasured"],
        "once": GENES[4:5] + GENES[20:60],
        "rest": GENES[10:100],
        "one": GENES[:1],
    }
    table = enrichment({*GENES[:5], GENES[99], GENES[200]}, sets, set(GENES))
    assert table[["term", "hits", "size"]].to_numpy().tolist() == [["hit", 5, 10]]
    assert table.p.item() == pytest.approx(hypergeom.sf(4, 100, 10, 6))
    assert table.q.item() == pytest.approx(3 * table.p.item())
    assert enrichment(set(), sets, set(GENES)).empty
    assert enrichment(set(), sets, set()).empty


def test_random_coverage_is_the_mean_over_random_lists():
    rng, benchmark = np.random.default_rng(0), {*GENES[:30], *"abcdefghij"}
    lists = [coverage(set(rng.choice(GENES, 60, replace=False)), benchmark, set(GENES)) for _ in range(400)]
    assert lists[0]["random_coverage"] == pytest.approx(np.mean([one["coverage"] for one in lists]), abs=0.01)
    assert lists[0]["precision"] == lists[0]["shared"] / 60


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
    assert read_gene_list(str(tmp_path / "genes.txt"), {"TP53", "ESR1", "A1BG"}) == {"TP53", "ESR1", "ERBB2"}


def test_a_list_without_genes_is_refused(tmp_path):
    (tmp_path / "genes.txt").write_text("1007_s_at\n1053_at\n")
    with pytest.raises(InputError, match=r"genes\.txt: no gene was recognised"):
        read_gene_list(str(tmp_path / "genes.txt"), {"TP53"})


def compared(folder, settings):
    data = expression((20, 20), dict.fromkeys(TERMS["GO:2000003"][1], 4))
    target, catalogue = target_of(folder, write_ontology(folder), settings, *data)
    tables = discover(target, catalogue, settings)
    for name in TERM_TABLES:
        write_table(tables[name], folder / f"{name}.tsv")
    return compare(target, catalogue, settings, folder)


def test_the_signature_enriches_the_planted_term_and_both_routes_cover_it(tmp_path):
    (tmp_path / "known.txt").write_text("\n".join(GENES[15:25]))
    (tmp_path / "kegg.gmt").write_text(
        "\n".join(f"path{k}\tna\t" + "\t".join(GENES[k : k + 10]) for k in range(0, 300, 10))
    )
    files = {
        "benchmark_genes": str(tmp_path / "known.txt"),
        "enrichment_sets": {"KEGG": str(tmp_path / "kegg.gmt")},
    }
    tables = compared(tmp_path, settings_with(**files))
    assert set(tables["signature"].symbol) >= set(GENES[15:20])
    assert list(tables["enrichment"].query("enriched").groupby("collection").term.first()) == [
        "GO:2000003",
        "path10",
    ]
    assert tables["comparator"].set_index("collection").status["KEGG"] == "ok"
    covered = tables["coverage"]
    assert len(covered) == 2 + 2 * 3
    assert (covered.coverage == 0.5).all()
    assert (covered.random_coverage < 0.2).all()


def test_missing_lists_are_reported_as_not_run(tmp_path):
    tables = compared(tmp_path, settings_with(max_size=5))
    assert tables["comparator"].set_index("collection").status["KEGG"].startswith("not run")
    assert tables["coverage"].status.item().startswith("not run")


def test_agreement_within_families_over_shared_terms():
    def ranked(terms, positive):
        errors = np.arange(len(terms)) / 1000
        return pd.DataFrame(
            {
                "term": terms,
                "error": errors,
                "significant": errors < 0.05,
                "positive": positive,
                "domain": "BP",
            }
        ).assign(same_as="")

    terms = {
        "a": ranked(GENES, "x"),
        "b": ranked(GENES[:200], "y"),
        "c": ranked(GENES[::-1], "x"),
        "d": ranked(GENES, "x"),
    }
    table = agreement(terms, [["a", "b", "c"], ["d", "not a target"]]).set_index(["dataset_a", "dataset_b"])
    columns = ["terms", "error_correlation", "both", "both_by_chance", "top_shared", "top_by_chance"]
    assert len(table) == 3
    assert table.loc[("a", "b"), columns].tolist() == [200, 1, 50, 12.5, 100, 50]
    assert table.loc[("a", "c"), columns].tolist() == [300, -1, 0, 8.33, 0, 33.33]
