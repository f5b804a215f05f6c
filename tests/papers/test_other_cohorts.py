"""Merging, meta-analysis and borrowing never use the cohort that is being scored."""

import numpy as np
import pandas as pd
import pytest
from exprbench.evaluation.fitting import fit_variant
from exprbench.evaluation.inputs import load_task
from exprbench.methods.variant import Variant

from exprbench.analyses.other_cohort import score_cohort
from exprbench.data.duplicates import duplicate_pairs
from exprbench.evaluation.design import labelled_samples
from exprbench.methods.registry import REGISTRY
from exprbench.tables import write_table
from synthetic import study

DESIGN = {"n_genes": 200, "n_signal": 20, "shift": 1}
BORROWER = Variant("lds", REGISTRY["lds"], {"C": 1, "rho": 1}, borrows=["other", "new"])


@pytest.fixture
def files(store, tmp_path):
    training = store("training", *study(1, **DESIGN))
    write_table(
        labelled_samples(training.samples, duplicate_pairs(training)).reset_index(), tmp_path / "s.tsv"
    )
    return {"dataset": training.folder, "samples": tmp_path / "s.tsv"}


@pytest.mark.parametrize(
    ("variant", "role"),
    [
        (Variant("plr", REGISTRY["plr"], merge="combat"), "others"),
        (Variant("plr", REGISTRY["plr"], merge="zscore", protocol="published"), "others"),
        (Variant("plr", REGISTRY["plr"], select={"test": "aw_fisher", "top": 30, "at_least": 1}), "others"),
        (BORROWER, "lenders"),
    ],
)
def test_the_scored_cohort_is_no_source(store, files, variant, role):
    other, third, new = (
        store(name, *study(seed, **DESIGN)) for seed, name in enumerate(["other", "third", "new"], 2)
    )

    def scored(*helpers):
        given = files | {role: [helper.folder for helper in helpers]}
        return score_cohort(variant, given, new, "cohort", seed=1)

    alone = scored(other)
    assert alone["summary"]["auc"][0] > 0.9
    pd.testing.assert_frame_equal(scored(other, new)["scores"], alone["scores"])
    assert not np.allclose(scored(other, third)["scores"]["score"], alone["scores"]["score"])
    assert scored(new)["summary"]["status"][0].startswith("no ")


def test_borrowed_samples_lose_their_platform_and_any_patient_of_the_target(store, files):
    (own, y), (values, labels) = study(1, **DESIGN), study(2, **DESIGN)
    lent = pd.concat([values, own.iloc[::6].rename(index="copy_{}".format)]).iloc[:, :150] * 2 + 3
    task = load_task(BORROWER, files | {"lenders": [store("other", lent, np.r_[labels, y[::6]]).folder]})
    unlabelled = fit_variant(BORROWER, task, np.arange(30), 0)[0].estimator.unlabelled
    assert unlabelled.shape == (30, 150)
    np.testing.assert_allclose(unlabelled.agg(["mean", "std"]).T, [[0, 1]] * 150, atol=1e-9)
