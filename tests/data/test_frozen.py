import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from exprbench.data.dataset import StoredDataset
from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.errors import InputError

random = np.random.default_rng(0)
SHAPE = (24, 1500)
LOGS = np.abs(random.normal(9, 2, SHAPE[1]) + random.normal(0, 0.5, SHAPE))
LOGS[::2, :5] += 2
SIGNAL = 2 ** (LOGS + random.normal(0, 0.5, (SHAPE[0], 1)))
COUNTS = random.poisson(SIGNAL**1.5 / 300).astype(float)
TPM = 1e6 * COUNTS / COUNTS.sum(axis=1, keepdims=True)
IDS = [f"XLOC_{number:06}" for number in range(SHAPE[1])]
GENES = [IDS[at] for at in range(25) if COUNTS[:, at].min() > 10]


def study(values, ids=IDS, genes=None):
    made = Study.from_frame("d", pd.DataFrame(values, columns=ids))
    made.features["symbol"] = pd.array(genes or [None] * len(ids), "str")
    made.features["gene"] = pd.array(genes or ids, "str")
    return made


def only(whole, columns):
    at = whole.features.index.get_indexer(columns)
    return replace(whole, values=whole.values[:, at], features=whole.features.iloc[at])


def trained(numbers, **block):
    dataset = normalise(study(numbers), block=block)
    return dataset.genes[GENES], dataset.normalisation.restricted_to(GENES, "genes")


@pytest.mark.parametrize(
    ("values", "block", "whole_error", "panel_error"),
    [
        (SIGNAL, {}, 1e-5, 0.2),
        (SIGNAL, {"normalise": {"floor": 100, "ceiling": 9000, "top_variance": 1499}}, 1e-5, 0.2),
        (SIGNAL, {"normalise": {"quantile": False}}, 0, 0),
        (np.log2(SIGNAL), {}, 1e-5, 0.2),
        (np.r_[SIGNAL[:20], np.log2(SIGNAL[20:])], {}, 1e-5, 0.2),
        (2 ** (LOGS - LOGS.mean(axis=0)), {}, 1e-5, 0.05),
        (COUNTS, {}, 0.05, 0.25),
        (COUNTS, {"normalise": {"tmm": False}}, 0.05, 0.25),
        (TPM, {}, 0, 0),
        (TPM / 1e6, {}, 0, 0),
        (np.where(LOGS < 7, 999, 38 - LOGS), {"values": "ct"}, 0, 0),
        (np.where(LOGS < 7, np.nan, LOGS), {"normalise": {"missing": "low", "quantile": False}}, 0, 0),
        (LOGS / LOGS.max(), {}, 0, 0),
    ],
)
def test_training_samples_come_back_whole_alone_or_as_a_panel(values, block, whole_error, panel_error):
    expected, frozen = trained(values, **block)
    for new, error in ((study(values), whole_error), (only(study(values), GENES[::-1]), panel_error)):
        found = frozen.apply(new)
        assert np.abs(found.to_numpy() - expected.to_numpy()).mean() <= error
        assert found.attrs["panel"] == [len(new.features) < 100] * len(values)
        alone = frozen.apply(replace(new, values=new.values[3:4], samples=new.samples[3:4]))
        np.testing.assert_array_equal(alone, found[3:4])


def test_a_panel_of_counts_from_far_deeper_libraries_is_scaled():
    expected, frozen = trained(COUNTS)
    assert abs((frozen.apply(only(study(COUNTS * 500), GENES)) - expected).mean(axis=None)) < 0.2


def test_what_was_not_measured_is_missing():
    values = SIGNAL.copy()
    values[0, IDS.index(GENES[1])], values[1] = np.nan, np.nan
    frozen = trained(SIGNAL)[1]
    for kept in (GENES[1:], [name for name in IDS if name != GENES[0]]):
        missing = frozen.apply(only(study(values), kept)).isna()
        assert missing.sum(axis=1).tolist() == [2, len(GENES), *[1] * 22]
    assert frozen.apply(study(SIGNAL[:, :2], ["a", "b"])).isna().all(axis=None)


@pytest.mark.parametrize(
    ("training", "new", "kind", "panel"),
    [
        (SIGNAL, np.log2(SIGNAL), "log", False),
        (SIGNAL, np.log2(SIGNAL), "log", True),
        (np.log2(SIGNAL), SIGNAL, "intensity", False),
        (np.log2(SIGNAL), SIGNAL, "intensity", True),
        (TPM, np.log2(TPM + 1), "log", False),
        (SIGNAL, COUNTS, "counts", False),
        (COUNTS, SIGNAL, "intensity", False),
    ],
)
def test_another_kind_is_recognised_and_flagged(training, new, kind, panel):
    expected, frozen = trained(training)
    found = frozen.apply(only(study(new), GENES) if panel else study(new))
    assert (set(found.attrs["values"]), set(found.attrs["other_kind"])) == ({kind}, {True})
    assert (found - expected).abs().mean(axis=None) < 0.2


def test_a_rescaled_array_is_not_flattened_by_the_trainings_floor():
    expected, frozen = trained(SIGNAL)
    new = study(SIGNAL / 2000)
    new.record.facts["declared_values"] = "intensity"
    np.testing.assert_allclose(frozen.apply(new), expected, atol=1e-5)


def test_the_kind_can_be_given():
    frozen = trained(SIGNAL)[1]
    assert frozen.apply(study(COUNTS), values="intensity").attrs["other_kind"] == [False] * len(COUNTS)
    with pytest.raises(InputError, match="Did you mean 'counts'"):
        frozen.apply(study(COUNTS), values="count")


@pytest.mark.parametrize("collapse", ["highest_mean", "mean"])
def test_genes_are_read_by_probe_on_the_same_platform_and_by_symbol_on_another(collapse):
    spots, genes = list(map(str, range(4))), ["A", "A", "B", None]
    values = np.array([[5.0, 9, 7, 1], [6, 8, 6, 2], [7, 7.5, 5, 3]])
    dataset = normalise(study(values, spots, genes), block={"normalise": {"collapse": collapse}})
    frozen = dataset.normalisation.restricted_to(["B", "A"], "genes")
    new = [[9.0, 4, 6, 1]]
    for same in (study(new, spots, genes), study(new, spots)):
        found = frozen.apply(same)
        assert found.iloc[0].tolist() == [6, 6.5 if collapse == "mean" else 4]
        assert found.attrs["matched"] == "probes"
    found = frozen.apply(study(new, spots, ["B", "C", "A", "D"]))
    assert (found.iloc[0].tolist(), found.attrs["matched"]) == ([9, 6], "genes")
    by_symbol = study([[1.0, 2]], ["A", "B"], ["A", "B"])
    by_symbol.record.facts["feature_ids"] = "symbol"
    assert (
        normalise(by_symbol).normalisation.restricted_to(["A"]).apply(by_symbol).attrs["matched"] == "genes"
    )
    by_probe = dataset.normalisation.restricted_to(["3", "0"], "probes")
    assert by_probe.apply(study(new, spots, genes)).iloc[0].tolist() == [1, 9]


def test_a_large_arrays_record_is_small_plain_and_stored(tmp_path):
    numbers = random.permutation(999_999)[:55_000]
    ids, genes = [f"A_23_P{number}" for number in numbers], [f"G{number % 21_000}" for number in numbers]
    whole = study(random.normal(8, 2, len(ids)) + random.normal(0, 0.4, (6, len(ids))), ids, genes)
    expected = normalise(whole, tmp_path).genes.iloc[:, :25]
    frozen = StoredDataset(tmp_path).normalisation.restricted_to(expected.columns, "genes")
    assert (frozen.apply(whole) - expected).abs().max(axis=None) < 0.1
    assert {type(field) for field in vars(frozen).values()} == {str, bool, float, np.ndarray}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **vars(frozen))
    assert file.tell() < 300_000
