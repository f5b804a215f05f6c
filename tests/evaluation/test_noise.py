"""On pure noise, through normalisation, every scheme must give chance AUCs and honest intervals."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import combine_parts, fold_aucs, mean_auc
from exprbench.evaluation.splits import make_splits
from exprbench.evaluation.uncertainty import auc_estimate
from exprbench.stats.auc import auc
from synthetic import CV, study, task_of, variant_of

CANARY = variant_of("sklearn.svm.LinearSVC")
LDS = variant_of("lds", params={"C": 1, "rho": 1})
NB = variant_of("nb")
SCHEMES = ["kfold", "loo", "5x2"]


def noise(seed, sizes=(12, 12)):
    values, y = study(seed, sizes=sizes, n_genes=600, shift=0)
    dataset = normalise(Study.from_frame("noise", 2**values, [f"class{label}" for label in y]))
    assert dataset.record["logged"] and dataset.record["quantile_normalised"]
    return dataset, y


def figures(variant, task, scheme, seed):
    cv = CV.replace(scheme=scheme, folds=10, seed=seed, max_pairs=12)
    splits = [split for split in make_splits(task.y, task.groups, cv) if split.repeat]
    folds, _ = combine_parts(fold_aucs(cross_validate(variant, task, splits, seed)), "honest")
    return auc_estimate(folds, scheme)


@pytest.fixture(scope="module", params=[(12, 12), (24, 8)], ids=["12v12", "24v8"])
def tasks(request):
    found = [noise(seed, request.param) for seed in range(20)]
    return [task_of(dataset.genes, y) for dataset, y in found]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("variant", [CANARY, LDS], ids=["canary", "lds"])
def test_noise_gives_chance(tasks, variant, scheme):
    areas = [figures(variant, task, scheme, seed)["auc"] for seed, task in enumerate(tasks)]
    assert 0.39 < np.mean(areas) < 0.61  # three standard errors


def test_the_canary_does_sing_when_z_scores_span_the_test_sample():
    dataset, y = noise(0)
    X = dataset.zscores.to_numpy()
    scores = [
        LinearSVC().fit(np.delete(X, i, axis=0), np.delete(y, i)).decision_function(X[[i]])[0]
        for i in range(len(y))
    ]
    assert abs(auc(y == 1, np.array(scores)) - 0.5) > 0.4


@pytest.mark.parametrize("scheme", SCHEMES)
def test_intervals_cover_a_half_about_95_times_in_100(scheme):
    found = [figures(NB, task_of(*study(seed, sizes=(12, 12), shift=0)), scheme, seed) for seed in range(200)]
    assert 0.90 <= np.mean([row["ci_low"] <= 0.5 <= row["ci_high"] for row in found]) <= 0.995


def test_lds_without_unlabelled_samples_separates_under_leave_one_out():
    task = task_of(*study(0, sizes=(12, 12), shift=3))
    predictions = cross_validate(LDS, task, make_splits(task.y, task.groups, CV.replace(scheme="loo")), 1)
    assert mean_auc(predictions, "honest") == 1
    assert (predictions["predicted"] == predictions["label"]).all()
