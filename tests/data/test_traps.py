"""Files and configs that look fine, and could give a wrong result without a word."""

import numpy as np
import pandas as pd
import pytest

from exprbench.config.experiment import Config
from exprbench.config.yaml_file import read_config
from exprbench.data.family import check_common_genes
from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.errors import InputError
from exprbench.evaluation.experiment import Experiment

LABEL = {"field": "kind", "positive": "tumour", "negative": "normal"}
LOGS = np.random.default_rng(0).normal(7, 1.5, (6, 300))


def normalised(values, folder, **spec):
    return normalise(Study.from_frame("d", pd.DataFrame(values)), folder, spec)


def test_a_code_for_missing_values_is_not_a_value(tmp_path):
    values = LOGS.copy()
    values[0, 0] = -999
    assert normalised(values, tmp_path).genes.iloc[0, 0] == np.median(LOGS[1:, 0])
    values = (2**LOGS - 500).round()
    values[0, 0] = -999
    assert normalised(values, tmp_path).record["imputed_cells"] == 0


def test_failed_samples_are_reported(tmp_path):
    with pytest.raises(InputError, match="'6': every feature has the same value"):
        normalised(np.r_[LOGS, np.zeros((1, 300))], tmp_path)
    counts = np.r_[2**LOGS, 2 ** LOGS[:1] / 100].round()
    assert "'6': under 2%" in normalised(counts, tmp_path).record["notes"][0]


@pytest.mark.parametrize("kind", ["counts", "tpm", "intensity"])
def test_logs_are_not_logged_again(tmp_path, kind):
    with pytest.raises(InputError, match="set `values: log`"):
        normalise(Study.from_frame("d", pd.DataFrame(LOGS)), tmp_path, {"values": kind})


def test_a_family_needs_genes_in_common(load, matrix, tmp_path):
    human = normalise(load(), tmp_path / "human")
    check_common_genes("f", [human, human])
    matrix.index = ["TP53", *(f"{number}_at" for number in range(11))]
    probes = normalise(load(), tmp_path / "probes")
    check_common_genes("f", [probes, probes])
    with pytest.raises(InputError, match=r"\(m.tsv\) has no gene in common .* Give an `annotation`"):
        check_common_genes("f", [human, probes])


@pytest.mark.parametrize(("targets", "scored_only"), [({"targets": ["a"]}, True), ({}, False)])
def test_a_cohort_is_only_scored_unless_it_is_a_target(targets, scored_only):
    datasets = {name: {"expression": "m.tsv", "label": LABEL} for name in "ab"}
    config = {"datasets": datasets, "methods": ["rl"], "apply": [{"train": "a", "to": "b"}]}
    experiment = Experiment(Config.of(config | targets))
    assert [experiment.is_scored_only(name) for name in "ab"] == [False, scored_only]


def test_a_scored_cohort_may_have_one_class(load, table):
    table["kind"], table["patient"], table["died"], table["months"] = "tumour", "p", 1, 3
    with pytest.raises(InputError, match="list the other datasets in `targets`"):
        load()
    assert load(scored_only=True, group="patient").record.facts["class_counts"] == {"normal": 0, "tumour": 6}
    outcome = {"event": "died", "time": "months", "horizon": 60}
    assert load(scored_only=True, label=outcome).samples["label"].tolist() == ["event"] * 6


def test_a_scored_samples_counts_do_not_depend_on_its_company(tmp_path):
    counts = (2**LOGS * np.geomspace(0.01, 1, 6)[:, None]).round()
    counts[:, :5] = 0
    together = normalised(counts, tmp_path / "together", scored_only=True).genes
    alone = normalised(counts[:1], tmp_path / "alone", scored_only=True).genes
    assert together.shape == (6, 300)
    # Scoring removes a shift that all genes share.
    assert np.ptp(together.iloc[0] - alone.iloc[0]) < 1e-9


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("[S1, 010]", "reads 010 as the number 8"),
        ("12_1", "reads 12_1 as the number 121"),
        ("1:30", "reads 1:30 as the number 90"),
        ("\N{LEFT DOUBLE QUOTATION MARK}GBM\N{RIGHT DOUBLE QUOTATION MARK}", "curly quotes"),
    ],
)
def test_yaml_that_reads_otherwise_than_it_looks(tmp_path, value, message):
    path = tmp_path / "config.yaml"
    path.write_text("fine: ['010', 007, 08, 0, 0.10, 1_000_000, yes, a_1, 'a:b']\n", encoding="utf-8")
    read_config(path)
    path.write_text(f"name: a\ndrop: {value}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_config(path)
