from exprbench.analyses.curves import learning_curve
from synthetic import CV, run_of, study, variant_of


def test_the_learning_curve_rises_and_stops_at_the_training_fold():
    run = run_of(variant_of("nb"), *study(0, sizes=(40, 40), n_genes=200, shift=1))
    curve = learning_curve(run, CV, [30, 3, 33])
    assert curve["auc"][0] + 0.1 < curve["auc"][1]
    assert "only 32 samples" in curve["status"][2]
