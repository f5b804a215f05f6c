import numpy as np
import pandas as pd
import pytest
from exprbench.methods.variant import Variant

from exprbench.analyses.other_cohort import score_cohort
from exprbench.data.duplicates import duplicate_pairs
from exprbench.evaluation.design import labelled_samples
from exprbench.evaluation.sources import find_shared_samples, sources_for
from exprbench.methods.registry import REGISTRY
from exprbench.tables import write_table
from synthetic import study
from workspace import Workspace

DESIGN = {"n_genes": 600, "n_signal": 40, "shift": 2, "sizes": (20, 20)}
PLATFORM_EFFECT = np.random.default_rng(0).normal(scale=2, size=600)
NEW, TRUTH = study(2, **DESIGN)


@pytest.fixture
def score(store, tmp_path):
    training = store("training", *study(1, **DESIGN))
    write_table(
        labelled_samples(training.samples, duplicate_pairs(training)).reset_index(), tmp_path / "s.tsv"
    )

    def score(cohort, method="plr", normalisation="auto", others=()):
        files = {
            "dataset": training.folder,
            "samples": tmp_path / "s.tsv",
            "others": [o.folder for o in others],
        }
        tables = score_cohort(Variant(method, REGISTRY[method]), files, cohort, normalisation, seed=1)
        return tables["scores"].set_index("sample"), tables["summary"].iloc[0]

    return score


def test_a_sample_scores_the_same_alone_in_its_class_or_in_a_mixed_cohort(store, score):
    mixed, summary = score(store("mixed", NEW, TRUTH))
    assert (summary["normalisation"], summary["auc"], summary["accuracy"]) == ("sample", 1, 1)
    for name, values in (("ill", NEW[TRUTH == 1]), ("alone", NEW.iloc[[-1]] + 3)):
        scores, _ = score(store(name, values))
        np.testing.assert_allclose(scores["score"], mixed["score"][scores.index], atol=1e-9)
        assert set(scores["predicted"]) == {"ill"}


def test_another_platform_is_scored_on_shared_genes_whatever_its_labels(store, score):
    values = (NEW + PLATFORM_EFFECT).iloc[:, 20:550]
    labelled, summary = score(store("labelled", values, TRUTH), "rl")
    assert (summary["normalisation"], summary["n_genes"]) == ("cohort", 530)
    assert summary["auc"] > 0.9 and summary["accuracy"] > 0.8
    unlabelled, summary = score(store("unlabelled", values), "rl")
    assert unlabelled["score"].equals(labelled["score"])
    assert unlabelled["predicted"].isna().all() and "class mix" in summary["note"]
    asserted, _ = score(store("asserted", values), "rl", "cohort")
    assert asserted["predicted"].equals(labelled["predicted"])


@pytest.mark.parametrize(("rows", "reason"), [(slice(1), "at least 10 samples"), (slice(20), "one class")])
def test_one_sample_or_one_class_on_another_platform_is_refused(store, score, rows, reason):
    scores, summary = score(store("new", (NEW + PLATFORM_EFFECT)[rows], TRUTH[rows]))
    assert scores.empty and reason in summary["status"]


def test_training_samples_get_no_score(store, score):
    again = study(1, **DESIGN)[0].iloc[:3].rename(index=lambda name: f"copy_{name}")
    scores, summary = score(store("new", pd.concat([NEW, again])))
    assert summary["n_shared_samples"] == 3
    assert scores.index[scores["score"].isna()].tolist() == again.index.tolist()


@pytest.mark.parametrize("method", ["transfer", "trl"])
def test_the_cohorts_labels_do_not_arrive_through_a_source(store, score, method):
    other, labels = study(3, **DESIGN)

    def scores(truth):
        cohort = store("new", NEW, truth)
        overlapping = store("overlapping", pd.concat([other, NEW[::2]]), np.r_[labels, truth[::2]])
        return score(cohort, method, others=[cohort, overlapping])[0]["score"]

    assert len(scores(TRUTH)) == 40
    assert scores(TRUTH).equals(scores(1 - TRUTH))


def test_a_sample_shared_with_the_target_leaves_the_source(store):
    other, labels = study(3, **DESIGN)
    copies = NEW[::4].rename(index=lambda name: f"copy_{name}")
    target, source = (
        store("target", NEW, TRUTH),
        store("source", pd.concat([other, copies]), np.r_[labels, TRUTH[::4]]),
    )
    [found] = sources_for(target, 1, [source], find_shared_samples([target, source]))
    assert found.expression.index.tolist() == other.index.tolist()
    assert (
        sources_for(
            target, 1, [store("twin", NEW, TRUTH)], find_shared_samples([target, store("twin", NEW, TRUTH)])
        )
        == []
    )


def test_the_workflow_runs_every_analysis(tmp_path):
    space = Workspace(
        tmp_path,
        methods=["plr", "trl"],
        targets=["one"],
        analyses=["shuffled_labels", "cross_study", "learning_curve"],
        shuffled_labels={"shuffles": 5},
        apply=[{"train": "one", "to": "three"}],
    )
    space.add_dataset("three")
    del space.config["datasets"]["three"]["label"]
    space.config["datasets"]["three"]["prefiltered"] = True
    space.run()
    assert space.table("applied")["optimistic"].all() and not space.table("cross_study")["optimistic"].any()
    assert space.table("applied").groupby("method")["score"].count().to_dict() == {"plr": 40, "trl": 40}
    cross = space.table("cross_study").set_index("method")
    assert cross["auc"]["plr"] > 0.7 and cross["status"]["trl"].startswith("no source")
    assert space.table("shuffled_labels")["shuffles"].tolist() == [5, 5, 5]
    assert space.table("learning_curve")["auc"].notna().any()
