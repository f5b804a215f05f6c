import numpy as np

from patients import benchmark, patients


def test_the_raised_genes_are_found_and_drawn(tmp_path):
    X, y = patients(1, 60, shift=1.5)
    results = benchmark(X, y, ["rf"], analyses=["genes"])
    genes = results.genes.set_index("gene")
    assert set(genes.index[:6]) == set(X.columns[:6]) == set(results.importances["gene"][:6])
    assert (genes["fdr"] <= 0.01).sum() == 6
    assert np.allclose(genes["log2_fold_change"][X.columns], X[y == "ill"].mean() - X[y == "healthy"].mean())
    page = results.save(tmp_path).read_text()
    assert "figures/volcano/data/1.svg" in page
    assert "figures/box_plots/data.svg" in page
    assert "genes" not in benchmark(X, y, ["nb"]).tables


def test_a_patients_samples_count_once():
    X, y = patients(1, 12, n_genes=300, shift=0)
    rows = np.repeat(np.arange(12), 5)
    biopsies = X.iloc[rows].set_axis([f"b{at}" for at in range(60)]) + np.random.default_rng(0).normal(
        0, 0.3, (60, 300)
    )
    genes = benchmark(biopsies, list(y.iloc[rows]), ["nb"], groups=rows, analyses=["genes"]).genes
    assert (genes["p"] < 0.05).mean() < 0.1


def test_paired_samples_are_their_own_controls():
    X, y = patients(1, 24, shift=2.0)
    pairs = np.arange(24) // 2
    X += np.random.default_rng(0).normal(0, 5, (12, 40))[pairs] + 10
    genes = benchmark(X, y, ["nb"], groups=pairs, analyses=["genes"]).genes
    assert set(genes["gene"][:6]) == set(X.columns[:6])
