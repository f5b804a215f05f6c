"""What every method in the registry must do."""

from dataclasses import replace

import numpy as np
import pytest
from exprbench.methods.variant import Variant
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from exprbench.evaluation.benchmark import benchmark
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import mean_auc
from exprbench.evaluation.splits import make_splits
from exprbench.methods.registry import REGISTRY
from synthetic import CV, full_task, task_of

pytestmark = pytest.mark.parametrize("method", REGISTRY)

# A transductive score depends on the other samples being scored.
TRANSDUCTIVE = {"lds": {"check_methods_subset_invariance": "transductive"}}


def variant(method):
    return Variant(method, REGISTRY[method])


def run(method, task, splits=None):
    return cross_validate(variant(method), task, splits or make_splits(task.y, task.groups, CV), seed=1)


@pytest.mark.filterwarnings("ignore")
def test_passes_scikit_learns_checks(method):
    results = check_estimator(
        REGISTRY[method].load()(), expected_failed_checks=TRANSDUCTIVE.get(method), on_fail=None, on_skip=None
    )
    assert sum(result["status"] == "passed" for result in results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_finds_a_planted_signal_and_names_its_genes(method):
    task = full_task(1, shift=4)
    result = benchmark("planted", variant(method), task, make_splits(task.y, task.groups, CV), seed=1)
    assert mean_auc(result.predictions, "honest") >= 0.9
    assert (result.predictions["predicted"] == result.predictions["label"]).mean() >= 0.8
    assert set(result.frequency) <= set(task.X.columns)
    assert set(result.frequency) & set(task.X.columns[:8])


def test_scores_ignore_the_test_labels(method):
    task = full_task(2, shift=0.8)
    split = make_splits(task.y, task.groups, CV)[0]
    flipped = task.y.copy()
    flipped[split.test] = 1 - flipped[split.test]
    honest, other = run(method, task, [split]), run(method, replace(task, y=flipped), [split])
    assert (honest["label"] != other["label"]).all()
    assert honest[["score", "predicted"]].equals(other[["score", "predicted"]])


def test_is_at_chance_on_noise(method):
    areas = [mean_auc(run(method, full_task(seed, sizes=(12, 12), shift=0)), "honest") for seed in range(12)]
    assert 0.37 < np.mean(areas) < 0.63  # three standard errors


def test_copes_with_tiny_tied_and_constant_data(method):
    task = full_task(3, sizes=(2, 9))
    X = task.X.round(0).assign(G20=7.0, G21=7.0)
    result = benchmark(
        "tiny", variant(method), replace(task, X=X), make_splits(task.y, task.groups, CV), seed=1
    )
    assert result.status == "ok"
    assert set(result.predictions["sample"]) == set(X.index)


def test_without_a_needed_input_gives_a_status_and_no_figure(method):
    task = full_task(4)
    result = benchmark(
        "alone", variant(method), task_of(task.X, task.y), make_splits(task.y, task.groups, CV), 1
    )
    assert (result.status != "ok") == result.predictions.empty == bool(REGISTRY[method].needs)


def test_takes_its_side_inputs_and_constrains_its_parameters(method):
    estimator = clone(REGISTRY[method].load()())
    assert set(REGISTRY[method].inputs) <= set(estimator.get_params())
    assert set(estimator.get_params()) == set(estimator._parameter_constraints)
