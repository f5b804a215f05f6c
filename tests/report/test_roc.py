import numpy as np
import pytest
from exprbench.report.roc import RATES, roc_table, sensitivity
from sklearn.metrics import roc_auc_score

from exprbench.report.plots.performance import cliques
from report_examples import simulated_run


@pytest.mark.parametrize("seed", range(10))
def test_the_area_under_a_curve_is_the_auc_with_ties(seed):
    rng = np.random.default_rng(seed)
    is_positive = np.arange(17) < 3 + seed
    score = (rng.normal(size=17) + is_positive).round(seed % 2)
    curve = sensitivity(is_positive, score)
    assert np.trapezoid(curve, RATES) == pytest.approx(roc_auc_score(is_positive, score), abs=0.005)
    assert (np.diff(curve) >= -1e-6).all()


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"cv": {"scheme": "loo", "max_pairs": 40}},
        {"cv": {"scheme": "loo"}, "protocol": "published"},
        {"classes": ("a", "b", "c")},
    ],
    ids=["folds", "pairs", "pooled", "three classes"],
)
def test_curves_match_the_table_though_each_fit_has_its_own_offset(tmp_path, design):
    run = simulated_run(tmp_path, {"d": {"svm": 1.5}}, **design)
    curve = roc_table(run.table("predictions"), run.fitted)
    assert np.trapezoid(curve["sensitivity"], RATES) == pytest.approx(run.fitted["auc"][0], abs=0.003)
    assert set(curve["optimistic"]) == {"protocol" in design}


def test_a_bar_never_joins_two_methods_that_differ():
    assert cliques("abcd", set()) == [(0, 3)]
    assert cliques("abcd", {("a", "c"), ("a", "d")}) == [(0, 1), (1, 3)]
    assert cliques("abcd", {("b", "c")}) == [(0, 1), (2, 3)]
    assert cliques("ab", {("a", "b")}) == []
