import re

import pytest
import yaml

import exprbench
from exprbench.errors import InputError
from exprbench.plan.load import load_experiment
from report_examples import write_study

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


def config_with(folder, figures):
    (folder / "figures.tsv").write_bytes(figures)
    block, *sources = (
        write_study(folder, f"study{seed}", seed, per_class=15, n_genes=300, shift=shift)
        for seed, shift in enumerate([0.8, 2.5, 2.5])
    )
    config = {
        "datasets": {
            "whole": block | {"family": "f"},
            **{f"source{k}": source | {"family": "f"} for k, source in enumerate(sources)},
            "filtered": block | {"prefiltered": True},
            "gone": block | {"expression": str(folder / "absent.csv"), "optional": True},
            "copy": block,
        },
        "targets": ["whole", "filtered", "gone", "copy"],
        "cv": {"folds": 5, "repeats": 1},
        "stand_ins": {"gone": "copy"},
        "unidentified": {"lost": "No accession is given."},
        "methods": ["rl", "trl", {"method": "nb", "protocol": "both", "select": {"test": "t", "top": 5}}],
        "published_figures": "figures.tsv",
        "transfer_counts": [["trl", "rl"]],
        "heat_maps": [{"dataset": "whole", "method": "rl"}],
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder / "config.yaml"


def experiment_with(folder, figures):
    return load_experiment(None, [config_with(folder, figures)])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return exprbench.run(config_with(tmp_path_factory.mktemp("run"), FIGURES.encode()), progress=False)


def test_each_figure_stands_beside_both_reruns(run):
    table, found = run.published, run.auc.set_index(["dataset", "method"])
    leaky, honest, rl = (found.loc["whole", method] for method in ("nb_published", "nb", "rl"))
    p = run.within_dataset.set_index(["dataset", "method_a", "method_b"])["p"]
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
    row = run.transfer_counts.set_index("dataset").loc["whole"]
    aucs = run.auc.set_index(["dataset", "method"])["auc"]
    assert row[["positive", "equal", "negative"]].sum() == 2
    assert row["mean_gain"] == pytest.approx(aucs["whole", "trl"] - aucs["whole", "rl"])
    assert (row["positive"] > 0) == (row["best_gain"] > 0)


def test_the_page_shows_them_with_the_missing_datasets_and_the_models_genes(run, tmp_path):
    page = run.save(tmp_path).read_text()
    for text in ("not possible", "No accession is given.", "&lt;b&gt;Table 1", "trl against rl"):
        assert text in page
    picture = (tmp_path / "figures/model_genes/whole/rl.svg").read_text()
    rule = run.rules.query("dataset == 'whole' and method == 'rl'")["rule"].iloc[0]
    assert f">{re.findall(r'G[0-9]+', rule)[0]}<" in picture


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
