import numpy as np
import pandas as pd
import pytest

from exprbench.data import inputs, matrix
from exprbench.data.load import load_dataset
from exprbench.plan.job import JobId
from exprbench.plan.load import load_experiment
from exprbench.plan.plan import Plan
from geo_examples import MATRIX
from synthetic import study

QUESTIONS = {
    "status": {"label": {"field": "status", "positive": "ill", "negative": "well"}},
    "smoker": {"label": {"field": "smoker", "positive": "y", "negative": "n"}, "drop": {"sample": "s3"}},
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = study(0)[0].set_axis([f"s{at}" for at in range(30)])
    fields = pd.DataFrame({"status": ["ill", "well"] * 15, "smoker": ["y", "n", "n"] * 10}, X.index)
    X.join(fields).to_csv("all.tsv", sep="\t")
    fields.rename_axis("sample").to_csv("samples.tsv", sep="\t")
    (tmp_path / "each").mkdir()
    for name, values in X.iterrows():
        values.rename_axis("gene").to_csv(f"each/{name}.tsv", sep="\t")
    (tmp_path / "series.txt").write_text(MATRIX)


def loaded(blocks, **settings):
    """Run the plan's loading jobs in turn, each with what the earlier ones read."""
    plan, done = Plan(load_experiment({"datasets": blocks} | settings)), {}
    for name in blocks:
        job_id = JobId("load_dataset", (name,))
        for need in set(plan.job(job_id).needs) - set(done):
            done[need] = plan.job(need).run({})
        done[job_id] = plan.job(job_id).run(done)
    return {name: done[JobId("load_dataset", (name,))].result for name in blocks}


def assert_same(one, other):
    np.testing.assert_array_equal(one.values, other.values)
    assert one.record == other.record
    for part in ("samples", "features", "fields"):
        pd.testing.assert_frame_equal(getattr(one, part), getattr(other, part))


@pytest.mark.parametrize(
    ("source", "n_files"),
    [({"expression": "all.tsv"}, 1), ({"expression": "each", "samples": "samples.tsv"}, 30)],
)
def test_a_matrix_is_read_once_and_gives_what_it_would_alone(source, n_files, monkeypatch):
    blocks = {name: source | question for name, question in QUESTIONS.items()}
    alone = {name: load_dataset(name, block) for name, block in blocks.items()}
    read, read_matrix = [], matrix.read_matrix
    for module in (inputs, matrix):
        monkeypatch.setattr(module, "read_matrix", lambda file: read.append(file) or read_matrix(file))
    for name, together in loaded(blocks).items():
        assert_same(together, alone[name])
    assert len(read) == n_files


def test_a_series_is_shared_too():
    label = {"field": "source_name", "positive": "tumour", "negative": "normal tissue"}
    block = {"expression": "series.txt", "label": label, "scored_only": True}
    blocks = {"a": block, "b": block | {"drop": {"title": "first"}}}
    own = {"own": {"expression": "all.tsv"} | QUESTIONS["status"]}
    applied = [{"train": "own", "to": name} for name in blocks]
    together = loaded(blocks | own, targets=["own"], apply=applied)
    for name, each in blocks.items():
        assert_same(together[name], load_dataset(name, each))


def test_a_matrix_with_one_use_has_no_job_of_its_own():
    blocks = {name: {"expression": "all.tsv"} | question for name, question in QUESTIONS.items()}
    goal = JobId("load_dataset", ("status",))
    assert Plan(load_experiment({"datasets": blocks, "targets": ["status"]})).job(goal).needs == []
    assert Plan(load_experiment({"datasets": blocks})).job(goal).needs == [
        JobId("read_shared_matrix", ("smoker",))
    ]
