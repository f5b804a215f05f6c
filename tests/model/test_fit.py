from dataclasses import replace

import numpy as np
import pytest

from exprbench.errors import CannotFit
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import mean_auc
from exprbench.evaluation.splits import make_splits, training_positions
from exprbench.methods.source import Source
from exprbench.model.fit import fit, training_set
from synthetic import CV, full_run, study, task_of, variant_of

TESTS = ["t", "welch", "moderated_t", "rank_sum", "aw_fisher"]


def variant(method="plr", test=None, **rest):
    return variant_of(method, select={"test": test, "top": 10} if test else None, **rest)


LEFTOVER = variant(
    "lds", params={"C": 1, "rho": 1, "mode": "inductive"}, train_per_class=5, unlabelled={"leftover": True}
)
STEPS = [
    *(variant(test=test) for test in TESTS),
    variant(merge="combat"),
    variant(merge="zscore"),
    variant("nb", "t", merge="combat"),
    variant("nb", "aw_fisher", merge="zscore"),
    LEFTOVER,
]


def folds(task):
    return make_splits(task.y, task.groups, CV)


def area(method, task):
    return mean_auc(cross_validate(method, task, folds(task), 1), method.protocol)


@pytest.mark.parametrize("method", STEPS)
def test_a_test_sample_owes_nothing_to_test_labels_or_to_other_test_samples(method):
    task = full_run(method, 0, shift=0.7).task()
    split = folds(task)[0]
    y, X = task.y.copy(), task.X.copy()
    y[split.test] = 1 - y[split.test]
    X.iloc[split.test[1:]] *= 3
    before, after = (cross_validate(method, seen, [split], 1) for seen in (task, replace(task, X=X, y=y)))
    assert before["score"][0] == pytest.approx(after["score"][0], abs=1e-12)
    assert not np.allclose(before["score"][1:], after["score"][1:])


@pytest.mark.parametrize("test", ["t", "rank_sum"])
def test_selection_finds_signal_in_noise_only_under_the_published_protocol(test):
    tasks = [task_of(*study(seed, n_genes=1000, shift=0)) for seed in range(5)]
    honest, leaky = (
        np.mean([area(variant("nb", test, protocol=protocol), task) for task in tasks])
        for protocol in ("honest", "published")
    )
    assert honest < 0.65
    assert leaky > 0.9


def test_aw_fisher_finds_genes_that_only_the_sources_show():
    method = variant(test="aw_fisher")
    training = training_set(method, full_run(method, 0, shift=0).task(), np.arange(30), 1)
    assert set(range(8)) <= set(training.transform.columns)


def other_platform(seed):
    X, y = study(seed, sizes=(40, 40), shift=1)
    return Source(f"source{seed}", X.iloc[:, 49::-1] * 3 + np.random.default_rng(seed).normal(0, 5, 50), y)


@pytest.mark.parametrize("how", ["combat", "zscore"])
def test_merging_helps_a_small_target_across_platforms(how):
    task = task_of(*study(0, sizes=(40, 40), shift=1), sources={1: [other_platform(1), other_platform(2)]})
    alone, merged = (area(variant("lda", merge=merge, train_per_class=3), task) for merge in (None, how))
    assert merged > max(alone + 0.05, 0.9)


@pytest.mark.parametrize("method", [variant("nb", "t", merge="combat"), variant("rl", merge="zscore")])
def test_test_samples_are_adjusted_as_the_training_samples_were(method):
    task = task_of(*study(0), sources={1: [other_platform(1)]})
    train = np.arange(5, 25)
    training = training_set(method, task, train, 1)
    assert len(training.y) == 100
    assert set(training.X.columns) <= set(task.X.columns[:50])
    np.testing.assert_allclose(
        training.transform.apply(task.X.to_numpy()[train]), training.values[:20], atol=1e-9
    )


@pytest.mark.parametrize("name", ["kdvs", "fuzzy", "trlfm", "lds"])
def test_selection_precedes_methods_with_side_inputs_or_their_own_filter(name):
    params = {"lds": {"C": 1, "rho": 1}, "fuzzy": {"n_genes": 4}}.get(name, {})
    method = variant(name, "welch", params=params, protocol="published")
    assert area(method, full_run(method, 0).task()) > 0.85


def test_steps_that_need_sources_say_so():
    for method in (variant(merge="combat"), variant(test="aw_fisher")):
        with pytest.raises(CannotFit, match="no source"):
            area(method, task_of(*study(0)))


def test_leftover_samples_serve_without_their_labels():
    task = task_of(*study(0))
    train, spare, values = np.r_[0:5, 15:20], np.r_[5:10, 20:25], task.X.to_numpy()
    y = task.y.copy()
    y[5:10] = 1
    scores = [
        fit(LEFTOVER, seen, train, 0, rows).answers(values)["score"]
        for seen, rows in [(task, spare), (replace(task, y=y), spare), (task, None)]
    ]
    np.testing.assert_array_equal(scores[0], scores[1])
    assert not np.allclose(scores[0], scores[2])


def test_only_what_train_per_class_leaves_out_is_left_over():
    task = task_of(*study(0))
    split = folds(task)[0]
    spare = np.setdiff1d(np.arange(30), [*training_positions(task.y, task.groups, split, 5, 1), *split.test])
    X = task.X.copy()
    X.iloc[spare] = X.iloc[spare].to_numpy()[:, ::-1]
    for method, matters in [(LEFTOVER, True), (replace(LEFTOVER, uses_leftover=False), False)]:
        one, other = (
            cross_validate(method, seen, [split], 1)["score"] for seen in (task, replace(task, X=X))
        )
        assert one.equals(other) != matters
