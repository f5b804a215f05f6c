import numpy as np
import pandas as pd

from patients import benchmark, patients


def in_batches(n_batches):
    X, y = patients(1, 96)
    batches = np.arange(96) // (96 // n_batches)
    return X + np.random.default_rng(0).normal(0, 3, (n_batches, X.shape[1]))[batches], y, batches


def test_adjusting_uncovers_a_signal_that_batches_hide():
    X, y, batches = in_batches(4)
    methods = {"plain": "nb", "adjusted": {"method": "nb", "adjust_batches": True}}
    for cv in ({"folds": 4}, {"folds": 4, "hold_out_batches": True}):
        accuracy = benchmark(X, y, methods, batches=batches, cv=cv).auc.set_index("method")[
            "balanced_accuracy"
        ]
        assert accuracy["adjusted"] > max(0.85, accuracy["plain"] + 0.1)


def test_batches_are_held_out_whole_with_their_patients():
    X, y, batches = in_batches(8)
    groups = np.arange(96)
    groups[12] = groups[0]  # one patient in the first two batches
    results = benchmark(
        X, y, ["nb"], batches=batches, groups=groups, cv={"folds": 4, "hold_out_batches": True}
    )
    folds = results.predictions.set_index("sample")["fold"][X.index]
    assert (folds.groupby(np.maximum(batches, 1)).nunique() == 1).all()
    assert folds.nunique() == 4
    assert pd.Series(batches, X.index).astype("str").equals(results.pca.set_index("sample")["batch"][X.index])
