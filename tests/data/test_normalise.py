from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from exprbench.data.dataset import StoredDataset
from exprbench.data.normalise import normalise
from exprbench.data.quantiles import quantile_normalise
from exprbench.data.scale import possible_kinds
from exprbench.data.study import Study
from exprbench.errors import InputError

random = np.random.default_rng(0)
LOGS = np.abs(random.normal(7, 2, 600) + random.normal(0, 0.5, (8, 600)))
COUNTS = random.poisson(np.exp(2 * LOGS - 12) / 10).astype(float)
TPM = 1e6 * COUNTS / COUNTS.sum(axis=1, keepdims=True)


def reference(name):
    return pd.read_csv(Path(__file__).parent / "references" / name, sep="\t", index_col=0).T


@pytest.fixture
def run(tmp_path):
    def run(values, kind="auto", **steps):
        study = values if isinstance(values, Study) else Study.from_frame("d", pd.DataFrame(values))
        return normalise(study, tmp_path, {"values": kind, "normalise": steps})

    return run


def test_counts_agree_with_edger(run):
    dataset, expected = run(reference("counts.tsv")), reference("log_cpm.tsv")
    assert dataset.genes.columns.tolist() == expected.columns.tolist()
    np.testing.assert_allclose(dataset.genes, expected, atol=1e-8)


def test_quantiles_agree_with_limma_with_ties_and_gaps():
    values = reference("logs.tsv").to_numpy().copy()
    quantile_normalise(values)
    np.testing.assert_allclose(values, reference("quantiles.tsv"), atol=1e-8)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (LOGS, "log"),
        (LOGS - 7, "log"),
        (np.log2(TPM + 1), "log"),
        (np.where(LOGS.max() == LOGS, 7777, LOGS), "log"),
        (2**LOGS, "intensity"),
        ((2**LOGS - 50).round(), "intensity"),
        (2 ** ((LOGS - 7) / 2), "ratio"),
        (COUNTS, "counts"),
        (COUNTS * np.where(np.arange(600) % 2, 1, 1.013), "counts"),
        (TPM, "tpm"),
        (TPM / 37, "fpkm"),
    ],
)
def test_detection(values, kind):
    assert possible_kinds(values) == [kind]


@pytest.mark.parametrize("n_logged", [2, 7])
def test_mixed_scales_are_brought_together(run, n_logged):
    dataset = run(np.r_[LOGS[:n_logged], 2 ** LOGS[n_logged:]], quantile=False)
    np.testing.assert_allclose(dataset.genes, LOGS)
    assert len(dataset.record["already_logged"]) == n_logged


def test_zeros_and_negatives_are_low_not_missing(run):
    values = np.array([[-5, 0, 8, 1024], [4, 4, 4, 4], [2, 2, 2, 2]])
    assert run(values, "intensity").genes.iloc[0].tolist() == [0, 0, 3, 10]
    assert run(values, "intensity", floor=2, ceiling=16).genes.iloc[0].tolist() == [1, 1, 3, 4]
    np.testing.assert_allclose(run(TPM, drop_constant=False).genes, np.log2(TPM + 1))
    with pytest.raises(InputError, match="negative"):
        run(values, "counts")


def test_the_record_names_everything_removed_and_filled(run, tmp_path):
    values = pd.DataFrame(LOGS[:, :5], columns=["AFFX-1", "gaps", "flat", "gap", "zero"]).assign(flat=3.0)
    values.iloc[:2, 1], values.iloc[0, 3], values.iloc[0, 4] = np.nan, np.nan, -np.inf
    study = Study.from_frame("d", values)
    study.features["control"] = [True, False, False, False, False]
    dataset = run(study)
    assert dataset.genes.iloc[0].tolist() == [values["gap"].median(), 3]
    assert (dataset.record["imputed_cells"], dataset.record["logged"]) == (1, False)
    removed = StoredDataset(tmp_path).removed
    assert removed["name"].tolist() == ["AFFX-1", "gaps", "flat"]
    assert [entry["reason"] for entry in dataset.record["removed"]] == removed["reason"].tolist()


def test_quantiles_by_default_only_with_many_features(run):
    shifted = LOGS + np.arange(8)[:, None]
    summary = run(shifted).record["quantiles"]
    np.testing.assert_allclose(
        summary["before"], np.percentile(shifted, [5, 25, 50, 75, 95], axis=1).T, atol=1e-4
    )
    assert np.ptp(summary["after"], axis=0).max() == 0
    np.testing.assert_array_equal(run(shifted[:, :30]).genes, shifted[:, :30])


def test_every_step_can_be_switched_off(run):
    values = pd.DataFrame(2**LOGS - 50).assign(AFFX=1.0)
    off = dict.fromkeys(["log", "quantile", "drop_controls", "drop_constant"], False)
    np.testing.assert_array_equal(run(values, **off).genes, values)
    np.testing.assert_allclose(run(COUNTS, tmm=False, drop_low_counts=False, **off).genes, TPM)


def test_filters_work_on_the_scale_supplied(run):
    values = pd.DataFrame(2**LOGS).rename(columns=str)
    high = values[values.mean().nlargest(420).index]
    expected = (high.std() / high.mean()).nlargest(294).index
    assert set(run(values, quantile=False, drop_low_mean=0.3, drop_low_cv=0.3).genes) == set(expected)
    assert set(run(values, quantile=False, top_variance=9).genes) == set(
        np.log(values).var().nlargest(9).index
    )


def test_probes_to_genes(run):
    study = Study.from_frame("d", pd.DataFrame(np.arange(12.0).reshape(3, 4), columns=list("abcd")))
    study.features["gene"] = pd.array(["X", "Y", "X", None], "str")
    assert run(study, "log").genes.iloc[0].to_dict() == {"X": 2, "Y": 1}
    assert run(study, "log").probes.columns.tolist() == list("abcd")
    assert run(study, "log", collapse="mean").genes.iloc[0].to_dict() == {"X": 1, "Y": 1}
    assert run(study, "log", collapse="none").genes.columns.tolist() == list("abcd")


@pytest.mark.parametrize("values", [2**LOGS, COUNTS])
def test_labels_make_no_difference(run, values):
    first, second = (
        run(Study.from_frame("d", pd.DataFrame(values), list(labels)), drop_low_cv=0.2).genes
        for labels in ("aaaabbbb", "abababba")
    )
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("values", [LOGS, COUNTS])
def test_a_single_sample_keeps_its_genes(run, values):
    dataset = run(values[:1])
    assert dataset.genes.shape == (1, 600)
    assert np.isfinite(dataset.genes.to_numpy()).all()


def test_a_small_class_keeps_its_markers(run):
    counts = random.poisson(np.exp(random.normal(4, 1.5, 600)), (100, 600)).astype(float)
    counts[:, :20] = random.poisson(np.where(np.arange(100) < 8, 40, 0.3)[:, None], (100, 20))
    genes, before = run(counts).genes, run(counts, keep_on_off=False).genes
    assert set(genes) - set(before) == set(map(str, range(20)))
    pd.testing.assert_frame_equal(genes[before.columns], before)
    assert genes.iloc[:8, :20].min(axis=None) > genes.iloc[8:, :20].max(axis=None)


def test_betas_keep_a_global_shift(run):
    betas = random.beta(0.5, 0.5, 600) * 0.7 + random.uniform(0, 0.1, (8, 600))
    betas[4:] += 0.1
    dataset = run(betas)
    assert dataset.record["values"] == "beta"
    np.testing.assert_array_equal(dataset.genes, betas)


def test_cycles_are_turned_over_and_999_is_low(run):
    cycles = np.array([[20.5, 999], [22.5, 30], [999, 36]])
    assert run(cycles, "ct").genes.to_numpy().tolist() == [[19.5, 4], [17.5, 10], [4, 4]]
    with pytest.raises(InputError, match="values: ct"):
        run(cycles)
    assert run(cycles, "log", max_missing=0.5).genes.max(axis=None) == 36


@pytest.mark.parametrize("scale", [1 / 3000, 1e7])
def test_the_floor_follows_the_scale(run, scale):
    values = 2**LOGS * scale
    np.testing.assert_allclose(run(values, "intensity", quantile=False).genes, np.log2(values))
    values[0, 0] = 0
    genes = run(values, "intensity", quantile=False).genes
    assert genes.iloc[0, 0] == pytest.approx(genes.iloc[:, 1:].min(axis=None))


def test_a_tools_declaration_settles_the_kind_unless_the_config_does(run):
    study = Study.from_frame("d", pd.DataFrame(TPM / 1e6))
    study.record.facts["declared_values"] = "shares"
    np.testing.assert_allclose(run(study).genes, run(TPM).genes)
    assert [run(study, kind).record["values"] for kind in ("auto", "log")] == ["tpm", "log"]
