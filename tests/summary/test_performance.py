from math import comb

import numpy as np
import pytest
from sklearn import metrics

import exprbench
from report_examples import simulated_summary
from synthetic import study


def tables_of(data, methods, **settings):
    return exprbench.benchmark(
        *data, methods, progress=False, **{"cv": {"folds": 5, "repeats": 1}} | settings
    ).tables


@pytest.mark.parametrize("per_class", [3, 4, 6])
def test_perfect_separation_gets_no_smaller_p_than_permutations_allow(per_class):
    tables = tables_of(study(0, sizes=(per_class,) * 2, shift=9, n_signal=40), ["svm"], cv={})
    assert tables["auc"]["auc"].item() == 1
    assert 0.5 / comb(2 * per_class, per_class) < tables["auc"]["p_chance"].item() < 0.05


@pytest.mark.parametrize("sizes", [(14, 22), (10, 12, 14)])
def test_figures_equal_scikit_learns_on_the_predictions(sizes):
    tables = tables_of(study(0, sizes=sizes, shift=0.7), ["nb"])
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
    sources = {f"source{seed}": study(seed, shift=1.2) for seed in (1, 2)}
    honest, published = (
        tables_of(study(5, shift=1.2), ["trl"], sources=sources, protocol=protocol)
        for protocol in ("honest", "published")
    )
    by_source = honest["fold_auc"].groupby("part")["auc"].mean()
    assert by_source.nunique() == 2
    assert honest["auc"].loc[0, "auc"] == pytest.approx(by_source.mean())
    assert published["auc"].loc[0, ["auc", "best_part"]].tolist() == [by_source.max(), by_source.idxmax()]
    assert [tables["auc"].loc[0, "optimistic"] for tables in (honest, published)] == [False, True]


def test_targets_that_share_samples_are_one_unit_and_prefiltered_ones_stay_out():
    shifts = {name: {"nb": 1, "plr": 1} for name in "abcd"}
    tables = simulated_summary(shifts, shared=[("a", "c")], specs={"d": {"prefiltered": True}}).tables
    wide = tables["auc"].pivot(index="dataset", columns="method", values="auc")
    gap = wide["nb"] - wide["plr"]
    pair = tables["significance"].iloc[0]
    assert (pair["n"], pair["datasets"], pair["optimistic"]) == (2, "a c b", False)
    assert pair["mean_difference"] == pytest.approx((gap["b"] + (gap["a"] + gap["c"]) / 2) / 2)
    assert tables["within_dataset"]["optimistic"].tolist() == [False, False, False, True]


def test_tables_keep_their_headers_when_no_method_applies():
    tables = tables_of(study(0), ["trl", "kdvs"])
    assert tables["auc"]["status"].str.startswith("no ").all()
    assert tables["auc"]["auc"].isna().all()
    assert tables["predictions"].empty and "score" in tables["predictions"]
    assert tables["summary"].empty


def test_the_published_gene_filter_is_optimistic_on_noise():
    noise = [study(seed, sizes=(12, 12), n_genes=2000, shift=0) for seed in range(5)]
    honest, published = np.mean(
        [tables_of(data, [{"method": "midclass", "protocol": "both"}])["auc"]["auc"] for data in noise],
        axis=0,
    )
    assert honest < 0.65 < published
