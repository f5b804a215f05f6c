"""Scorers are what model files store."""

import pickle
import subprocess
import sys
from dataclasses import fields
from functools import cache

import numpy as np
import pytest

from exprbench.methods.registry import REGISTRY
from exprbench.methods.scorers import scorer_class
from methods.cohorts import cohort

every_method = pytest.mark.parametrize("method", REGISTRY)
X, Y = cohort(60, 40, effect=2)
QUICK = {"lds": {"C": 1, "rho": 10}, "svm_rbf": {"C": 1, "gamma": 0.1}, "signature": {"up": ["x0", "x1"]}}

# Model files hold these names. Add to them, but change none.
STORED = {
    "linear": "columns weights intercept",
    "rules": "columns rule gene low high votes intercept",
    "trees": "columns roots gene value child intercept",
    "fuzzy": "columns knots rules labels prevalences thresholds reject intercept",
    "intervals": "columns gene low high tolerance points majority intercept",
    "gaussian": "columns means variances intercept",
    "neighbours": "columns samples labels n_neighbours intercept",
    "radial": "columns samples coefficients gamma intercept",
    "lds": "columns samples labels cost rho mode intercept",
    "pairs": "columns first second intercept",
    "external": "columns estimator names",
}


def build(method):
    return REGISTRY[method].load()(**QUICK.get(method, {}))


@cache
def fitted(method):
    return build(method).fit(X[:40], Y[:40])


@pytest.mark.parametrize("kind", STORED)
def test_the_stored_names_stay(kind):
    assert scorer_class(kind).kind == kind
    assert [field.name for field in fields(scorer_class(kind))] == STORED[kind].split()


@every_method
def test_a_scorer_survives_storage_as_plain_arrays(method, tmp_path):
    scorer = fitted(method).scorer()
    np.savez(tmp_path / "fields.npz", **vars(scorer))
    with np.load(tmp_path / "fields.npz", allow_pickle=False) as stored:
        loaded = scorer_class(scorer.kind)(**{name: stored[name][()] for name in stored})
    np.testing.assert_equal(loaded.assess(X[40:].take(loaded.columns, axis=1)), fitted(method).assess(X[40:]))
    assert {f"x{column}" for column in scorer.columns} <= set(fitted(method).describe().features)
    holds_a_sample = any(np.isin(X[0, scorer.columns], np.ravel(v)).all() for v in vars(scorer).values())
    assert holds_a_sample == scorer.holds_samples == (method in ("knn", "lds", "svm_rbf"))


@every_method
def test_a_method_names_the_genes_that_it_uses_most(method):
    described = fitted(method).describe()
    assert bool(described.importances) != bool(described.weights or described.rules)
    if importances := described.importances:
        assert tuple(importances) == described.features
        assert min(importances.values()) >= 0
        assert int(max(importances, key=importances.get)[1:]) < 10


@every_method
def test_alone_a_sample_scores_as_it_does_among_others(method):
    scorer = fitted(method).scorer().alone()
    new = X[40:, scorer.columns]
    np.testing.assert_allclose(scorer.assess(new[:1]).score, scorer.assess(new).score[:1], atol=1e-10)


def test_scoring_loads_no_slow_library():
    scorers = [fitted(method).scorer() for method in sorted(REGISTRY, key=lambda name: name == "lds")]
    program = """
import pickle, sys, numpy
for stored in pickle.load(sys.stdin.buffer):
    scorer = pickle.loads(stored)
    scorer.assess(numpy.zeros((1, len(scorer.columns))))
    assert not {"sklearn", "pandas"} & sys.modules.keys(), scorer.kind
    assert ("numba" in sys.modules) == (scorer.kind == "lds"), scorer.kind
"""
    subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps([*map(pickle.dumps, scorers)]), check=True
    )


@every_method
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 1, 1, 1]])
def test_tiny_and_constant_training_sets_give_finite_scores(method, y):
    varied = cohort(len(y), 12)[0]
    for values in (varied, varied.round(-1), np.ones_like(varied)):
        model = build(method).fit(values, y)
        assert np.isfinite(model.decision_function(varied + 1)).all()
        assert np.isfinite(list(model.describe().importances.values())).all()
