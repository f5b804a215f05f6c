from patients import benchmark, patients


def test_inner_folds_choose_the_better_setting_and_a_grids_best_is_marked():
    X, y = patients(1, 60, n_genes=1500, shift=2.5, n_signal=3)
    tuned = benchmark(
        X, y, [{"method": "knn", "params": {"p_threshold": None}, "tune": {"select.top": [1000, 3]}}]
    )
    assert list(tuned.tuning["value"]) == ["3"] * 5
    assert len(tuned.model().genes) == 3
    assert "picked afterwards" not in tuned.verdict
    grid = benchmark(X, y, [{"method": "pam", "grid": {"threshold": [0.0, 2.0]}}])
    assert "picked afterwards from its grid" in grid.verdict


def test_the_panel_size_curve_shows_how_many_genes_are_needed():
    X, y = patients(1, 100, shift=1.0, n_signal=12)
    curve = benchmark(X, y, ["lda"], analyses=["panel_size"], panel_size={"sizes": [1, 12, 50]}).panel_size
    assert curve["auc"][1] > curve["auc"][0] + 0.1
    assert "only 40 genes" in curve["status"][2]
