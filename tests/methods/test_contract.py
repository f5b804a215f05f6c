"""What every method in the registry, and every step that can go with one, must do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from exprbench.evaluation.benchmark import benchmark_method
from exprbench.evaluation.crossvalidate import CrossValidation, cross_validate
from exprbench.evaluation.metrics import mean_auc
from exprbench.methods.registry import REGISTRY
from synthetic import full_run, run_of, study, variant_of

PLANTED = [f"G{gene}" for gene in range(8)]
# The settings without which a method cannot run.
REQUIRED = {"signature": {"params": {"up": PLANTED[:6], "down": ["G30"]}}}
# The methods that have no result on a dataset by itself, with no covariates and no known gene.
NEED_MORE = {"trl", "trlfm", "kdvs", "clinical"}
# A transductive score depends on the other samples being scored.
EXPECTED_FAILURES = {"lds": {"check_methods_subset_invariance": "transductive"}}

METHODS = {method: variant_of(method, **REQUIRED.get(method, {})) for method in REGISTRY}
STEPS = {
    "select": variant_of("nb", select={"test": "moderated_t", "top": 10}),
    "select with sources": variant_of("nb", select={"test": "aw_fisher", "top": 10}),
    "merge by combat": variant_of("dlda", merge="combat"),
    "merge by zscore": variant_of("dlda", merge="zscore"),
    "tune": variant_of("nb", tune={"select.top": [2, 20]}),
    "genes": variant_of("nb", genes=["G0", "G1", "G30", "G31"]),
    "covariates": variant_of("dlda", covariates=True),
    "adjust_batches": variant_of("nb", adjust_batches=True),
    "threshold": variant_of("nb", threshold={"sensitivity": 0.8}),
}
each_method = pytest.mark.parametrize("method", REGISTRY)
each_variant = pytest.mark.parametrize("variant", (METHODS | STEPS).values(), ids=METHODS | STEPS)


def benchmark(run):
    return benchmark_method(run, seed=1, provenance={"code": "", "versions": {}, "inputs": {}})


@each_method
@pytest.mark.filterwarnings("ignore")
def test_passes_scikit_learns_checks(method):
    if method in REQUIRED:
        pytest.skip("the checks' data lack the genes that it names")
    results = check_estimator(
        REGISTRY[method].load()(),
        expected_failed_checks=EXPECTED_FAILURES.get(method),
        on_fail=None,
        on_skip=None,
    )
    assert sum(result["status"] == "passed" for result in results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@each_variant
def test_finds_a_planted_signal_and_names_its_features(variant):
    run = full_run(variant, 1, shift=4)
    result = benchmark(run)
    assert result.status == "ok"
    assert mean_auc(result.predictions, "honest") >= 0.9
    assert (result.predictions["predicted"] == result.predictions["label"]).mean() >= 0.8
    named = {row["feature"] for row in result.description["gene_frequency"]}
    assert named <= set(run.task().X.columns)
    assert named & {*PLANTED, "age (clinical)"}


@each_variant
def test_a_folds_answers_ignore_its_test_labels(variant):
    """All folds run, because they share the fits that calibrate them. Uneven classes move the boundary."""
    run = full_run(variant, 2, shift=0.8, sizes=(22, 8))
    task, splits = run.task(), run.design.splits
    flipped = task.y.copy()
    flipped[splits[0].test] = 1 - flipped[splits[0].test]
    honest, other = (
        CrossValidation(variant, seen, 1).run(splits).query("fold == 1")
        for seen in (task, replace(task, y=flipped))
    )
    assert (honest["label"] != other["label"]).all()
    assert honest["probability"].between(0, 1).all()
    pd.testing.assert_frame_equal(honest.drop(columns="label"), other.drop(columns="label"), check_exact=True)


@each_variant
def test_is_at_chance_on_noise(variant):
    runs = [full_run(variant, seed, sizes=(12, 12), shift=0) for seed in range(12)]
    areas = [mean_auc(cross_validate(variant, run.task(), run.design.splits, 1), "honest") for run in runs]
    assert 0.37 < np.mean(areas) < 0.63  # three standard errors


@each_variant
def test_copes_with_tiny_tied_and_constant_data(variant):
    run = full_run(variant, 3, sizes=(2, 9))
    X = run.dataset.genes.round(0).assign(G20=7.0, G21=7.0)
    result = benchmark(replace(run, dataset=replace(run.dataset, genes=X, probes=X)))
    if variant.threshold:
        assert result.status == "too few training samples to place the `threshold`"
    else:
        assert result.status == "ok"
        assert set(result.predictions["sample"]) == set(run.design.samples.index)


@each_method
def test_without_a_needed_input_gives_a_status_and_no_result(method):
    result = benchmark(run_of(METHODS[method], *study(4)))
    assert (result.status != "ok") == result.predictions.empty == (method in NEED_MORE)


@each_method
def test_takes_its_inputs_and_constrains_its_parameters(method):
    estimator = REGISTRY[method].load()()
    assert set(REGISTRY[method].supplied) <= set(estimator.get_params())
    assert set(estimator.get_params()) == set(estimator._parameter_constraints)
