import numpy as np
import pandas as pd
import pytest
from exprbench.methods.variant import Variant

from exprbench.analyses.learning_curve import learning_curve
from exprbench.analyses.shuffled_labels import BEST, null_aucs, permutation_table
from exprbench.evaluation.splits import make_splits
from exprbench.methods.registry import REGISTRY
from synthetic import CV, study, task_of

NB = Variant("nb", REGISTRY["nb"])


def test_shuffles_remove_a_signal_but_not_a_leak():
    task = task_of(*study(0, n_genes=1000))
    honest, leaky = (
        null_aucs(Variant("m", REGISTRY["midclass"], protocol=protocol), task, CV, 15)["auc"]
        for protocol in ("honest", "published")
    )
    assert honest.nunique() > 10
    assert 0.4 < honest.mean() < 0.6 < leaky.mean()


def test_permutation_p_counts_the_observed_labelling_and_allows_for_the_best_method():
    nulls = pd.DataFrame({"dataset": "d", "method": list("aaabbb"), "shuffle": [1, 2, 3] * 2})
    nulls["auc"] = [0.4, 0.7, 0.5, 0.75, 0.3, 0.9]
    aucs = pd.DataFrame({"dataset": "d", "method": list("abc"), "auc": [0.7, 0.95, np.nan]})
    table = permutation_table(
        nulls, aucs.assign(status=["ok", "ok", "no source"], optimistic=[True, False, False])
    ).set_index("method")
    assert table["p_permutation"].dropna().to_dict() == {"a": 0.5, "b": 0.25, BEST: 0.25}
    assert table["p_against_best"].dropna().to_dict() == {"a": 1, "b": 0.25, BEST: 0.25}
    assert table["null_mean"][BEST] == pytest.approx((0.75 + 0.7 + 0.9) / 3)
    assert table["optimistic"].to_dict() == {"a": True, "b": False, "c": False, BEST: True}
    assert table["status"]["c"] == "no source"


def test_the_learning_curve_rises_and_stops_at_the_training_fold():
    task = task_of(*study(0, sizes=(40, 40), n_genes=200, shift=1))
    curve = learning_curve(NB, task, make_splits(task.y, task.groups, CV), CV, [30, 3, 33])
    assert curve["auc"][0] + 0.1 < curve["auc"][1]
    assert "only 32 samples" in curve["status"][2]
