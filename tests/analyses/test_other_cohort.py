import numpy as np
import pandas as pd
import pytest

import exprbench
from exprbench.evaluation.crossvalidate import CrossValidation
from exprbench.tables import where

N_GENES = 600
PLATFORM = np.random.default_rng(0).normal(size=N_GENES)


def study(seed, sizes=(20, 20), shift=1.5):
    """Return values and labels. Each class but the first moves 60 genes of its own, half of them up."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(seed).normal(size=(len(y), N_GENES)) + np.linspace(6, 10, N_GENES)
    for label in range(1, len(sizes)):
        values[y == label, label * 60 - 60 : label * 60] += np.resize([shift, -shift], 60)
    names = [f"s{seed}_{at:03}" for at in range(len(y))]
    labels = pd.Series(np.array(["healthy", "ill", "worse"])[y], names)
    return pd.DataFrame(values, names, [f"G{gene}" for gene in range(N_GENES)]).round(4), labels


NEW, TRUTH = study(2)


@pytest.fixture
def dataset(tmp_path):
    """Write a dataset's files, and return its block of the config."""

    def write(name, matrix, labels=None, fields=None, **block):
        matrix.T.rename_axis("gene").to_csv(tmp_path / f"{name}.tsv", sep="\t")
        block = {"expression": str(tmp_path / f"{name}.tsv"), "values": "log"} | block
        if labels is None:
            return block
        table = pd.DataFrame({"state": labels} | (fields or {})).rename_axis("sample")
        table.to_csv(tmp_path / f"{name}_samples.tsv", sep="\t")
        classes = ["healthy", "ill", "worse"][: max(labels.nunique(), 2)]
        label = {"field": "state", "classes": classes}
        return {"samples": str(tmp_path / f"{name}_samples.tsv"), "label": label} | block

    return write


@pytest.fixture
def apply(dataset):
    """Train on the dataset `old` and score all others that are in no family."""

    def run(datasets, methods=("dlda",), normalisation="auto", **config):
        datasets = datasets if "old" in datasets else {"old": dataset("old", *study(1))} | datasets
        cohorts = [name for name in datasets if name not in ("old", "source", "third")]
        jobs = [{"train": "old", "to": name, "normalisation": normalisation} for name in cohorts]
        settings = {"name": "t", "datasets": datasets, "targets": ["old"], "methods": list(methods)}
        return exprbench.run(
            settings | {"apply": jobs, "cv": {"folds": 3, "repeats": 1}} | config, progress=False
        )

    return run


def scores_of(results, name):
    return where(results.applied, dataset=name).set_index("sample")


def summary_of(results):
    return results.applied_summary.set_index("dataset")


def test_the_named_file_gives_the_figures_and_is_the_benchmarks_if_it_can_be(dataset, apply, tmp_path):
    blocks = {
        "like": dataset("like", NEW, TRUTH),
        "unlike": dataset("unlike", (NEW + PLATFORM).iloc[:, 20:550], TRUTH),
    }
    results = apply(blocks, ["plr"])
    page = results.save(tmp_path / "out").read_text(encoding="utf-8")
    summary = summary_of(results)
    assert summary["normalisation"].tolist() == ["sample", "cohort"]
    assert summary["n_genes"].tolist() == [600, 530] and (summary["balanced_accuracy"] > 0.9).all()
    for name, block in blocks.items():
        assert summary["model"][name] == f"models/old/for_{name}/plr.model" and summary["model"][name] in page
        model = exprbench.load_model(tmp_path / "out" / summary["model"][name])
        expected = model.predict(block["expression"]).set_index("sample")[
            ["score", "probability", "predicted"]
        ]
        pd.testing.assert_frame_equal(
            scores_of(results, name)[expected.columns], expected, check_index_type=False
        )
    models = tmp_path / "out/models/old"
    assert (models / "for_like/plr.model").read_bytes() == (models / "plr.model").read_bytes()


def test_only_the_benchmark_cross_validates(dataset, apply, monkeypatch):
    runs, run = [], CrossValidation.run
    monkeypatch.setattr(CrossValidation, "run", lambda *args, **more: runs.append(1) or run(*args, **more))
    blocks = {"old": dataset("old", *study(1), family="f"), "new": dataset("new", NEW, TRUTH, family="f")}
    results = apply(blocks, analyses=["cross_study"])
    assert len(runs) == 1
    assert results.cross_study["auc"].tolist() == results.applied_summary["auc"].tolist() == [1]


def test_a_sample_scores_the_same_alone_in_its_class_or_in_a_mixed_cohort(dataset, apply):
    parts = {"mixed": NEW, "ill": NEW[TRUTH == "ill"], "alone": NEW.iloc[[-1]]}
    results = apply({name: dataset(name, values) for name, values in parts.items()})
    for name in ("ill", "alone"):
        scores = scores_of(results, name)
        np.testing.assert_allclose(scores["score"], scores_of(results, "mixed")["score"][scores.index])
        assert set(scores["predicted"]) == {"ill"}


def test_a_cohorts_labels_change_no_answer(dataset, apply):
    moved, ill = NEW + PLATFORM, TRUTH == "ill"
    results = apply(
        {
            "labelled": dataset("labelled", moved, TRUTH),
            "mislabelled": dataset("mislabelled", moved, TRUTH.where(ill, "ill")),
            "unlabelled": dataset("unlabelled", moved),
            "one_class": dataset("one_class", moved[ill], TRUTH[ill]),
        },
        ["sgc_t"],  # one gene cannot show a study's effect, so the markers must
    )
    answers = ["score", "probability", "predicted", "status"]
    for name in ("mislabelled", "unlabelled"):
        assert scores_of(results, name)[answers].equals(scores_of(results, "labelled")[answers])
    assert set(scores_of(results, "labelled")["status"]) == {"ok"}
    ranked, summary = scores_of(results, "one_class"), summary_of(results)
    assert set(ranked["status"]) == {"rank only"} and set(ranked["predicted"]) == {""}
    assert "no class" in summary["note"]["one_class"] and "another mix" in summary["note"]["mislabelled"]


def test_features_that_name_no_known_gene_are_kept(dataset, apply):
    from exprbench.data.symbols import are_symbols

    known = [
        name for name in (f"ZNF{number}" for number in range(1, 900)) if are_symbols(pd.Index([name]))[0]
    ]
    names = [f"XLOC_{number:06}" for number in range(60)] + known[:300]
    old, new = (values.iloc[:, :360].set_axis(names, axis=1) for values in (study(1)[0], NEW))
    results = apply({"old": dataset("old", old, study(1)[1]), "new": dataset("new", new.iloc[:, :-5], TRUTH)})
    assert summary_of(results).loc["new", ["n_genes", "auc"]].tolist() == [355, 1]


def test_what_cannot_be_scored_gets_a_status(dataset, apply):
    sliver = NEW.rename(columns={name: f"other{name}" for name in NEW.columns[10:]})
    patchy = NEW.copy()
    patchy.iloc[0, :150] = np.nan
    blocks = {"sliver": sliver, "few": NEW[:9], "patchy": patchy}
    results = apply({name: dataset(name, values) for name, values in blocks.items()}, normalisation="cohort")
    status = summary_of(results)["status"]
    assert status["sliver"].startswith("only 10 of 600 genes") and "at least 10 samples" in status["few"]
    assert summary_of(results)["model"].tolist()[:2] == ["", ""]
    scores = scores_of(results, "patchy")
    assert scores["score"].count() == 39 and "missing" in scores["status"][NEW.index[0]]


def test_training_samples_get_no_score(dataset, apply):
    again = study(1)[0].iloc[:3].rename(index="copy_{}".format)
    results = apply({"new": dataset("new", pd.concat([NEW, again]))})
    scores = scores_of(results, "new")
    assert scores.index[scores["score"].isna()].tolist() == again.index.tolist()
    assert summary_of(results).loc["new", ["n_scored", "n_shared_samples"]].tolist() == [40, 3]


def test_the_training_patients_with_ten_genes_are_neither_a_cohort_nor_a_second_dataset(dataset, apply):
    values, labels = study(1)
    results = apply(
        {"new": dataset("new", values.iloc[:, :10], labels)}, ["dlda", "nb"], targets=["old", "new"]
    )
    assert set(results.applied_summary["status"]) == {"every sample is also in old"}
    assert results.significance["n"].tolist() == [1]


def test_class_names_win_over_roles(dataset, apply):
    swapped = {"field": "state", "positive": "healthy", "negative": "ill"}
    results = apply({"new": dataset("new", NEW, TRUTH, label=swapped)})
    assert summary_of(results)["auc"]["new"] == 1
    assert scores_of(results, "new")["label"].to_dict() == TRUTH.to_dict()


def test_three_classes_get_a_row_each(dataset, apply):
    old, new = (dataset(name, *study(seed, (10, 10, 10))) for seed, name in enumerate(["old", "new"]))
    results = apply({"old": old, "new": new}, ["dlda", "nb"])
    assert len(results.applied) == 2 * 30 * 3 and results.applied_comparisons.empty
    assert (results.applied_summary[["auc", "accuracy"]] > 0.9).all(axis=None)
    np.testing.assert_allclose(results.applied.groupby(["method", "sample"])["probability"].sum(), 1)


def test_covariates_are_read_from_the_cohorts_fields(dataset, apply):
    def with_age(name, seed, **block):
        values, labels = study(seed, shift=0)
        age = 50 + 15 * (labels == "ill") + np.random.default_rng(seed).normal(scale=5, size=40)
        return dataset(name, values, labels, {"age": age.round(1)}, **block)

    blocks = {
        "old": with_age("old", 1, covariates=["age"]),
        "new": with_age("new", 2),
        "bare": dataset("bare", NEW),
    }
    summary = apply(blocks, ["nb", {"method": "dlda", "covariates": True}]).applied_summary
    areas = where(summary, dataset="new").set_index("method")["auc"]
    assert areas["nb"] < 0.75 < 0.9 < areas[["dlda", "clinical"]].min()
    assert where(summary, dataset="bare")["status"].str.contains("clinical field 'age'").tolist() == [
        False,
        True,
        True,
    ]


def test_the_cohort_reaches_no_model_as_a_source(dataset, apply):
    other, labels = study(3)
    methods = [
        "transfer",
        {"method": "plr", "merge": "combat"},
        {"method": "dlda", "select": {"test": "aw_fisher", "top": 30}},
        {"method": "lds", "params": {"C": 1, "rho": 1}, "unlabelled": {"from": ["source", "new"]}},
    ]

    def run(truth):
        overlapping = pd.concat([other, NEW[::2]]), pd.concat([labels, truth[::2]])
        blocks = {"old": study(1), "new": (NEW, truth), "source": overlapping}
        blocks = {name: dataset(name, *both, family="f") for name, both in blocks.items()}
        return apply(blocks, methods, probabilities=False)

    results, flipped = run(TRUTH), run(TRUTH[::-1].set_axis(TRUTH.index))
    assert results.applied["score"].equals(flipped.applied["score"])
    assert (results.applied_summary["auc"] > 0.9).all() and (flipped.applied_summary["auc"] < 0.1).all()
    assert results.applied_summary["sources"].tolist() == ["source"] * 4


@pytest.mark.parametrize(
    ("family", "train", "cohort", "classes", "status"),
    [
        ("brain", "Phillips", "Sun", ["AA", "GBM"], "ok"),
        ("prostate", "Yu", "Singh", ["normal", "tumor"], "rank only"),
    ],
)
def test_real_studies_get_good_classes_or_none(shared, apply, family, train, cohort, classes, status):
    blocks = {
        role: {
            "expression": str(shared / f"data/{family}/{name}.expr.tsv.gz"),
            "samples": str(shared / f"data/{family}/{name}.samples.tsv"),
            "label": {"field": "label", "classes": classes},
        }
        for role, name in (("old", train), ("new", cohort))
    }
    results = apply(blocks, ["plr"])
    summary = summary_of(results).loc["new"]
    assert set(results.applied["status"]) == {status} and summary["auc"] > 0.75
    assert summary["balanced_accuracy"] > 0.7 if status == "ok" else np.isnan(summary["balanced_accuracy"])
