import numpy as np
import pytest
import yaml
from exprbench.config.load import load_experiment
from exprbench.evaluation.aggregate import aggregate
from exprbench.report.reruns import compare_with_published, transfer_counts
from exprbench.report.run import Run

from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.errors import InputError
from exprbench.evaluation.benchmark import benchmark
from exprbench.evaluation.sources import find_shared_samples
from exprbench.evaluation.splits import make_splits
from exprbench.report.page import write_report
from exprbench.tables import read_json, write_table
from synthetic import CV, full_task

FIGURES = """dataset\tmethod\tbaseline\tmetric\tpublished\tnote
whole\tnb\t\tauc\t0.90\t<b>Table 1</b>
whole\trl\t\taccuracy
whole\tnb\trl\tauc\t12.5
whole\tnb\trl\tp
filtered\trl\t\tauc\t0.99
lost\tnb\t\tauc\t0.7
gone\tnb\t\tauc\t0.6
whole\tMF\t\tterms\t100
"""


def experiment_with(folder, figures):
    (folder / "figures.tsv").write_bytes(figures)
    block = {"expression": "x.tsv", "label": {"field": "class", "negative": "a", "positive": "b"}}
    config = {
        "datasets": {
            "whole": block,
            "filtered": block | {"prefiltered": True},
            "gone": block | {"optional": True},
            "copy": block,
        },
        "stand_ins": {"gone": "copy"},
        "unidentified": {"lost": "No accession is given."},
        "methods": ["rl", "trl", {"method": "nb", "protocol": "both", "select": {"test": "t", "top": 5}}],
        "published_figures": "figures.tsv",
        "transfer_counts": [["trl", "rl"]],
        "heat_maps": [{"dataset": "whole", "method": "rl"}],
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return load_experiment(config, [folder / "config.yaml"])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    experiment, task = experiment_with(folder, FIGURES.encode()), full_task(0, shift=0.8, n_genes=300)
    splits = make_splits(task.y, task.groups, CV)
    results = [
        benchmark(name, experiment.methods[method], task, splits, 1) for name, method in experiment.runs
    ]
    tables = aggregate(
        results,
        protocols={name: variant.protocol for name, variant in experiment.methods.items()},
        pairs=experiment.comparisons,
        scheme="kfold",
        prefiltered=["filtered"],
        shared=find_shared_samples([]),
    )
    for place in ("tables", "cv/whole"):
        (folder / place).mkdir(parents=True)
    for name, table in tables.items():
        write_table(table, folder / "tables" / f"{name}.tsv")
    results[0].write(folder / "cv/whole/rl.json")
    study = Study.from_frame("whole", task.X, np.array(task.classes)[task.y].tolist())
    normalise(study, folder / "datasets/whole/normalised", {"values": "log"})
    return Run(folder, experiment)


def test_each_figure_stands_beside_both_reruns(run):
    table, found = compare_with_published(run), run.table("auc").set_index(["dataset", "method"])
    leaky, honest, rl = (found.loc["whole", method] for method in ("nb_published", "nb", "rl"))
    p = run.table("within_dataset").set_index(["dataset", "method_a", "method_b"])["p"]
    assert leaky["auc"] > honest["auc"]
    assert table[["published", "rerun_published", "rerun_honest", "optimistic"]].to_numpy().tolist() == [
        ["0.90", leaky["auc"], honest["auc"], True],
        ["", rl["accuracy"], rl["accuracy"], False],
        ["12.5", *(100 * (nb["auc"] / rl["auc"] - 1) for nb in (leaky, honest)), True],
        ["", p["whole", "rl", "nb_published"], p["whole", "rl", "nb"], True],
        ["0.99", rl["auc"], "not possible", True],
        ["0.7", "no data", "no data", False],
        ["0.6", leaky["auc"], honest["auc"], True],
        ["100", "not run", "not run", False],
    ]
    assert table.loc[6, ["dataset", "note"]].tolist() == ["copy", "copy stands in for gone"]


def test_each_source_counts_once(run):
    row = transfer_counts(run).set_index("dataset").loc["whole"]
    aucs = run.table("auc").set_index(["dataset", "method"])["auc"]
    assert row[["positive", "equal", "negative"]].sum() == 2
    assert row["mean_gain"] == pytest.approx(aucs["whole", "trl"] - aucs["whole", "rl"])
    assert (row["positive"] > 0) == (row["best_gain"] > 0)


def test_the_page_shows_them_with_the_missing_datasets_and_the_models_genes(run):
    write_report(run, only=["unavailable", "published", "heat_maps"])
    page = (run.folder / "report.html").read_text()
    for text in ("not possible", "No accession is given.", "&lt;b&gt;Table 1", "trl against rl"):
        assert text in page
    picture = (run.folder / "figures/model_genes/whole/rl.svg").read_text()
    genes = read_json(run.folder / "cv/whole/rl.json")["models"][0]["rules"][0]["conditions"]
    assert f">{genes[0]['feature']}<" in picture


def test_a_spreadsheets_copy_reads_the_same(tmp_path):
    saved = "\ufeff" + FIGURES.replace("\n", "\t\r\n").replace("0.90", '"0.90"') + "\t\t\r\n"
    assert (
        experiment_with(tmp_path, saved.encode()).claims == experiment_with(tmp_path, FIGURES.encode()).claims
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t", ",", "with tabs between them"),
        ("0.90", "0,90", "row 2: '0,90' is not a number"),
        ("filtered", "filterd", "Did you mean 'filtered'"),
        ("rl\tp", "\tp", "needs a `baseline`"),
        ("accuracy", "acc", "not allowed as `metric`"),
    ],
)
def test_faults_in_the_figures_stop_the_run_at_once(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        experiment_with(tmp_path, FIGURES.replace(old, new).encode())
