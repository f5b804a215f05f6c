import numpy as np
import pandas as pd
import pytest

from exprbench.data.normalise import normalise
from exprbench.data.scale import inspect_samples, possible_kinds
from exprbench.data.study import Study
from exprbench.errors import InputError

random = np.random.default_rng(0)
SHAPE = (12, 8000)
ABUNDANCE = np.exp(random.normal(0, 2.8, SHAPE[1]) + random.normal(0, 0.4, SHAPE))
SHARES = ABUNDANCE / ABUNDANCE.sum(axis=1, keepdims=True)
COUNTS = random.poisson(SHARES * np.geomspace(2e6, 3e7, 12)[:, None]).astype(float)
DETECTED = COUNTS.min(axis=0) >= 5
TPM = 1e6 * COUNTS / COUNTS.sum(axis=1, keepdims=True)
ESTIMATED = COUNTS * np.where(np.arange(SHAPE[1]) % 2, 1, random.uniform(0.9, 1.1, SHAPE))
SCALED = COUNTS * random.uniform(0.9, 1.1, SHAPE)
SIGNAL = 2 ** np.abs(random.normal(8, 2, SHAPE[1]) + random.normal(0, 0.4, SHAPE))
LOG_RATIOS = random.normal(0, 0.4, SHAPE)
WEAK_PANEL = random.exponential(3, (12, 20)) * np.r_[np.ones(18), 50, 50]
WEAK_PANEL[:8, -2:] = 0


@pytest.mark.parametrize(
    ("values", "origin", "kind"),
    [
        pytest.param(COUNTS[:, DETECTED], "unknown", "counts", id="filtered counts"),
        pytest.param(COUNTS[:, DETECTED][:, :200], "unknown", "counts", id="a panel of counts"),
        pytest.param(COUNTS[:1], "unknown", "counts", id="one library"),
        pytest.param(ESTIMATED[:, DETECTED], "unknown", "counts", id="filtered estimated counts"),
        pytest.param(SCALED, "unknown", "counts", id="length-scaled counts"),
        pytest.param(SCALED[:, DETECTED], "sequencing", "counts", id="filtered length-scaled counts"),
        pytest.param(TPM[:, DETECTED], "unknown", "tpm", id="filtered TPM"),
        pytest.param(TPM[:, :300], "unknown", "fpkm", id="a panel of TPM"),
        pytest.param(WEAK_PANEL, "unknown", "log or fpkm", id="a weakly expressed panel"),
        pytest.param((TPM / 2).round(2), "unknown", "fpkm", id="rounded FPKM"),
        pytest.param(np.log2(TPM[:, DETECTED] / 8 + 1), "unknown", "log", id="filtered logs near one"),
        pytest.param(np.log2(COUNTS + 1), "sequencing", "log", id="logged counts"),
        pytest.param(
            random.uniform(15, 40, (12, 20)), "unknown", "log or ct or intensity", id="cycle counts"
        ),
        pytest.param(random.normal(25, 2, SHAPE), "unknown", "log", id="logs of a mass spectrometer"),
        pytest.param(
            random.lognormal(1.8, 0.6, (12, 20)), "unknown", "log or intensity", id="a linear panel"
        ),
        pytest.param(SHARES, "unknown", "shares", id="shares"),
        pytest.param(SHARES[:, :300], "unknown", "shares or beta or intensity", id="a panel of shares"),
        pytest.param(SIGNAL[:, :40] / SIGNAL[:, :40].max(), "unknown", "beta or intensity", id="below one"),
        pytest.param(2 ** LOG_RATIOS[:, :20], "unknown", "log or ratio", id="a panel of ratios"),
        pytest.param(SIGNAL.round(), "unknown", "counts or intensity", id="rounded"),
        pytest.param(SIGNAL / 256, "unknown", "ratio", id="scaled to the median"),
        pytest.param(SIGNAL / 1000, "unknown", "log or fpkm or intensity", id="scaled otherwise"),
        pytest.param(random.beta(0.4, 0.3, SHAPE), "unknown", "beta", id="betas"),
        pytest.param(random.standard_t(1.5, SHAPE), "unknown", "log", id="centred with long tails"),
        pytest.param(SIGNAL.round(1), "unknown", "intensity", id="one decimal"),
        pytest.param(SIGNAL.round(), "array", "intensity", id="a rounded array"),
        pytest.param(np.maximum(SIGNAL, 100).round(), "unknown", "intensity", id="floored"),
        pytest.param(np.maximum(SIGNAL - 60, 0).round(), "array", "intensity", id="floored at zero"),
        pytest.param(2**LOG_RATIOS, "unknown", "ratio", id="narrow ratios"),
        pytest.param((2 ** (5 * LOG_RATIOS)).round(1), "two-colour", "ratio", id="ratios rounded to zero"),
        pytest.param(2 ** (3 * LOG_RATIOS) - 0.1, "two-colour", "ratio", id="some negative ratios"),
        pytest.param(LOG_RATIOS, "two-colour", "log", id="log ratios"),
        pytest.param(np.log2(SIGNAL), "two-colour", "log", id="one channel's logs"),
    ],
)
def test_kinds_of_values(values, origin, kind):
    samples, logged = inspect_samples(values)
    assert (" or ".join(possible_kinds(samples, origin)), logged.any()) == (kind, False)


@pytest.mark.parametrize("centre", [0, 8])
def test_plain_simulated_logs_raise_no_question(centre):
    for seed in range(100):
        values = np.random.default_rng(seed).normal(centre, 1 + seed % 2, (6 + seed % 20, 10))
        values[::2, :3] += seed % 4
        assert possible_kinds(values) == ["log"]


@pytest.fixture
def genes(tmp_path):
    def genes(numbers, names=None, **spec):
        return normalise(Study.from_frame("d", pd.DataFrame(numbers, columns=names)), tmp_path, spec).genes

    return genes


def test_tpm_gives_the_same_whether_or_not_it_was_logged(genes):
    np.testing.assert_allclose(genes(np.log2(TPM + 1)), genes(TPM))


def test_logged_counts_lose_their_depth(genes):
    assert np.ptp(genes(np.log2(COUNTS + 1)).mean(axis=1)) < 0.1


def test_ratios_among_log_ratios_are_logged(genes):
    mixed = np.r_[LOG_RATIOS[:5], 2 ** LOG_RATIOS[5:]]
    np.testing.assert_allclose(genes(mixed, normalise={"quantile": False}), LOG_RATIOS, atol=1e-12)


def test_probe_ids_tell_rounded_intensities_from_counts(genes):
    probes = [f"{number}_at" for number in range(SHAPE[1])]
    np.testing.assert_array_equal(genes(SIGNAL.round(), probes), genes(SIGNAL.round(), values="intensity"))


def test_shallow_fractional_counts_are_not_taken_for_fpkm(genes):
    with pytest.raises(InputError, match=r"values: counts .*\n  values: fpkm"):
        genes(SCALED / 10)
