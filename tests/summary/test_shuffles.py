import numpy as np
import pandas as pd
import pytest

from exprbench.summary.shuffles import BEST, permutation_table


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
