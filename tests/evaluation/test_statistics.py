from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from exprbench.evaluation.aggregate import aggregate, auc_figures
from exprbench.evaluation.comparisons import across_datasets, signed_rank_test
from exprbench.methods.variant import Variant
from scipy import stats
from sklearn import metrics

from exprbench.evaluation.benchmark import benchmark
from exprbench.evaluation.sources import SHARED_COLUMNS
from exprbench.evaluation.splits import make_splits
from exprbench.evaluation.uncertainty import combined_f, estimate, hanley_mcneil_error
from exprbench.methods.registry import REGISTRY
from synthetic import CV, full_task, study, task_of

FUZZY = Path(__file__).parents[1] / "reference" / "fuzzy"


def tables_of(tasks, methods, cv=CV, protocol="honest", shared=(), prefiltered=()):
    results = [
        benchmark(
            name, Variant(m, REGISTRY[m], protocol=protocol), task, make_splits(task.y, task.groups, cv), 1
        )
        for name, task in tasks.items()
        for m in methods
    ]
    return aggregate(
        results,
        protocols=dict.fromkeys(methods, protocol),
        pairs=[methods[:2]] if len(methods) > 1 else [],
        scheme=cv["scheme"],
        prefiltered=prefiltered,
        shared=pd.DataFrame(shared, columns=SHARED_COLUMNS),
    )


def folds_of(areas, repeats=1):
    k = len(areas) // repeats
    return pd.DataFrame(
        {"repeat": np.repeat(range(repeats), k), "auc": areas, "n_test": 10, "n_train": 10 * (k - 1)}
    ).assign(n_positive=5, n_negative=5)


@pytest.mark.parametrize("n", [5, 9, 21, 60])
def test_wilcoxon_equals_scipys_with_ties_and_zeros(n):
    a, b = np.random.default_rng(n).integers(60, 68, size=(2, n))
    b[0] = a[0]
    found = signed_rank_test(a / 100 - b / 100)
    assert found["p"] == pytest.approx(stats.wilcoxon(a, b).pvalue)
    assert (found["wins"], found["ties"], found["losses"]) == ((a > b).sum(), (a == b).sum(), (a < b).sum())


def test_equal_methods_have_p_one():
    assert signed_rank_test(np.zeros(8))["p"] == 1


def test_adjustment_equals_scipys_and_skips_pairs_without_data():
    areas = np.random.default_rng(0).random((12, 3)) + np.array([0, 0.2, 0.5])
    rows = [(f"d{i}", f"d{i}", m, areas[i, j]) for i in range(12) for j, m in enumerate("abc")]
    aucs = pd.DataFrame(rows, columns=["unit", "dataset", "method", "auc"])
    table = across_datasets(aucs, ["ab", "ac", "bc", "az"])
    expected = [stats.wilcoxon(areas[:, i], areas[:, j]).pvalue for i, j in ((0, 1), (0, 2), (1, 2))]
    np.testing.assert_allclose(table["p_bh"][:3], stats.false_discovery_control(expected))
    assert table["n"].tolist() == [12, 12, 12, 0]
    assert np.isnan(table["p_bh"][3])


def test_the_interval_is_corrected_and_repeats_do_not_narrow_it():
    areas = [0.6, 0.9, 0.7, 0.8, 1.0]
    half = stats.t.ppf(0.975, 4) * np.sqrt(np.var(areas, ddof=1) * (1 / 5 + 10 / 40))
    for repeats in (1, 10):
        assert auc_figures(folds_of(areas * repeats, repeats), "kfold")["ci_low"] == pytest.approx(0.8 - half)


@pytest.mark.parametrize("scheme", ["kfold", "5x2"])
@pytest.mark.parametrize("area", [0.5, 1.0])
def test_no_interval_has_zero_width(scheme, area):
    found = auc_figures(folds_of([area] * 10, 5 if scheme == "5x2" else 1), scheme)
    assert found["ci_low"] < area <= found["ci_high"]


@pytest.mark.parametrize("per_class", [3, 4, 6])
@pytest.mark.parametrize("repeats", [10, 100])
def test_perfect_separation_gets_about_the_exact_permutation_p(per_class, repeats):
    folds = folds_of([1.0] * per_class * repeats, repeats).assign(n_positive=1, n_negative=1)
    assert 0.5 < auc_figures(folds, "kfold")["p_chance"] * comb(2 * per_class, per_class) < 2


def test_5x2_uses_the_upper_tail_of_f():
    differences = np.random.default_rng(0).normal(0.1, 0.1, size=(5, 2))
    statistic = (differences**2).sum() / (2 * ((differences - differences.mean(1, keepdims=True)) ** 2).sum())
    folds = folds_of(differences.ravel(), 5)
    assert estimate(differences.ravel(), folds, "5x2").p == pytest.approx(stats.f.sf(statistic, 10, 5))
    assert estimate(np.zeros(10), folds, "5x2").p == 1


@pytest.mark.parametrize("sizes", [(14, 22), (10, 12, 14)])
def test_figures_equal_scikit_learns_on_the_predictions(sizes):
    tables = tables_of({"d": task_of(*study(0, sizes=sizes, shift=0.7))}, ["nb"])
    row, predictions = tables["auc"].iloc[0], tables["predictions"]
    areas = [
        metrics.roc_auc_score(fit["label"] == fit["positive"], fit["score"])
        for _, fit in predictions.groupby(["fold", "positive"])
    ]
    assert len(areas) == (5 if len(sizes) == 2 else 15)
    assert row["auc"] == pytest.approx(np.mean(areas))
    truth, called = predictions.drop_duplicates("sample")[["label", "predicted"]].to_numpy().T
    assert row["accuracy"] == pytest.approx(metrics.accuracy_score(truth, called))
    assert row["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(truth, called))
    assert row["mcc"] == pytest.approx(metrics.matthews_corrcoef(truth, called))


def test_trl_is_its_mean_over_sources_and_its_best_only_when_published():
    tasks = {"d": full_task(5, shift=1.2)}
    honest, published = (tables_of(tasks, ["trl"], protocol=protocol) for protocol in ("honest", "published"))
    by_source = honest["fold_auc"].groupby("part")["auc"].mean()
    assert by_source.nunique() == 2
    assert honest["auc"].loc[0, "auc"] == pytest.approx(by_source.mean())
    assert published["auc"].loc[0, ["auc", "best_part"]].tolist() == [by_source.max(), by_source.idxmax()]
    assert [tables["auc"].loc[0, "optimistic"] for tables in (honest, published)] == [False, True]


def test_targets_that_share_samples_are_one_unit_and_prefiltered_ones_are_marked():
    tasks = {name: task_of(*study(seed, shift=0.5)) for seed, name in enumerate("abc")}
    tables = tables_of(tasks, ["nb", "plr"], shared=[("a", "s", "c", "s", 1.0, "")], prefiltered=["b"])
    wide = tables["auc"].pivot(index="dataset", columns="method", values="auc")
    gap = wide["nb"] - wide["plr"]
    pair = tables["significance"].iloc[0]
    assert (pair["n"], pair["datasets"], pair["optimistic"]) == (2, "a c b", True)
    assert pair["mean_difference"] == pytest.approx((gap["b"] + (gap["a"] + gap["c"]) / 2) / 2)
    assert tables["within_dataset"]["optimistic"].tolist() == [False, True, False]


def test_tables_keep_their_headers_when_no_method_applies():
    tables = tables_of({"d": task_of(*study(0))}, ["trl", "kdvs"])
    assert tables["auc"]["status"].str.startswith("no ").all()
    assert tables["auc"]["auc"].isna().all()
    assert tables["predictions"].empty and "score" in tables["predictions"]
    assert tables["summary"].empty


def test_the_published_gene_filter_is_optimistic_on_noise():
    tasks = {f"d{seed}": task_of(*study(seed, sizes=(12, 12), n_genes=2000, shift=0)) for seed in range(5)}
    honest, published = (
        tables_of(tasks, ["midclass"], protocol=protocol)["auc"]["auc"].mean()
        for protocol in ("honest", "published")
    )
    assert honest < 0.65 < published


def test_the_f_statistic_and_hanley_mcneil_errors_equal_the_fuzzy_authors():
    scores, expected = (pd.read_csv(FUZZY / f"cv52_{name}.tsv", sep="\t") for name in ("input", "output"))
    differences = (scores["score_a"] - scores["score_b"]).to_numpy()
    assert combined_f(differences.reshape(5, 2))[0] == pytest.approx(expected["F"][0], abs=1e-12)
    found = estimate(differences, folds_of(differences, 5), "5x2")
    assert found.p == pytest.approx(expected["p_value"][0], abs=1e-12)
    for case in pd.read_csv(FUZZY / "test_auc.tsv", sep="\t").itertuples():
        labels = pd.read_csv(FUZZY / f"{case.case.split('_')[0]}_test.tsv.gz", sep="\t")["label"]
        error = hanley_mcneil_error(
            abs(case.flipped - case.auc_folded), (labels == 1).sum(), (labels == 0).sum()
        )
        assert error == pytest.approx(case.se_exponential, abs=1e-12)
