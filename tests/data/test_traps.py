"""Files and configs that look fine, and could give a wrong result without a word."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from exprbench.config.schema import refuse_misread_yaml

from exprbench.config.experiment import Experiment
from exprbench.data.family import check_common_genes
from exprbench.data.formats import rows, source
from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.errors import InputError

LABEL = {"field": "kind", "positive": "tumour", "negative": "normal"}
LOGS = np.random.default_rng(0).normal(7, 1.5, (6, 300))


def normalised(values, folder, **spec):
    return normalise(Study.from_frame("d", pd.DataFrame(values)), folder, spec)


def test_clinical_numbers_beside_the_label_are_no_genes(load, matrix, table):
    wide = matrix.T.assign(kind=table["kind"].to_numpy(), psa=range(6), Gleason=[6, 9] * 3)
    wide.rename_axis("sample").to_csv("wide.csv")
    study = load(expression="wide.csv", samples=None)
    assert study.features.index.tolist() == matrix.index.tolist()
    assert study.record.removals[0]["names"] == ["kind", "psa", "Gleason"]


def test_a_gene_with_more_text_than_numbers_is_no_field(load, matrix):
    cells = matrix.astype(object)
    cells.iloc[3, :5] = "Undetermined"
    cells.to_csv("qpcr.csv")
    with pytest.raises(InputError, match="'MYC', sample 'P-1': 'Undetermined' is not a number"):
        load(expression="qpcr.csv")


def test_a_file_without_a_header_or_in_long_form_is_refused(load, matrix):
    matrix.iloc[:, :1].to_csv("bare.csv", header=False)
    with pytest.raises(InputError, match="first row holds the values of 'TP53'"):
        load(expression="bare.csv", samples=None, label="none")
    matrix.stack().rename_axis(["gene", "sample"]).rename("value").to_csv("long.csv")
    with pytest.raises(InputError, match="Reshape"):
        load(expression="long.csv", samples=None, label="none")


@pytest.mark.parametrize("form", ["{gene} ({number})", "ENSG00000141510.3_{gene}"])
def test_names_as_pipelines_write_them(load, matrix, form):
    matrix.index = [form.format(gene=gene, number=number) for number, gene in enumerate(matrix.index)]
    matrix.columns = [f"star/{name}_Aligned.sortedByCoord.out.bam" for name in matrix]
    study = load()
    assert study.features["gene"].iloc[0] == "TP53"
    assert study.samples["label"].tolist() == ["normal", "tumour"] * 3


def test_text_and_quotes_in_later_blocks(load, matrix, monkeypatch):
    monkeypatch.setattr(rows, "_SNIFFED_LINES", 3)
    monkeypatch.setattr(rows, "_BLOCK_CHARACTERS", 50)
    matrix.iloc[7, 2] = np.nan
    matrix.rename(index={"GATA3": "GATA3, human"}).to_csv("late.csv", na_rep="NA")
    np.testing.assert_array_equal(load(expression="late.csv").values, matrix.T)


def test_a_wide_file_beyond_the_limits_is_refused_before_it_is_parsed(load, monkeypatch):
    monkeypatch.setattr(source, "MAX_SAMPLES", 20)
    header = ",".join(f"c{number}" for number in range(6000))
    Path("cells.csv").write_text(f"{header}\n" + f"g{',0' * 5999}\n" * 150)
    monkeypatch.setattr("exprbench.data.formats.grid.NumberParser.parse", None)
    with pytest.raises(InputError, match="beyond the limits of 20 samples"):
        load(expression="cells.csv")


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
    experiment = Experiment(config | targets)
    assert ["scored_only" in experiment.data_spec(name) for name in "ab"] == [False, scored_only]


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
    refuse_misread_yaml(path)
    path.write_text(f"name: a\ndrop: {value}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        refuse_misread_yaml(path)
