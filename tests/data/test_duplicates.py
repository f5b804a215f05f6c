import numpy as np
import pandas as pd
import pytest

from exprbench.data.duplicates import duplicate_pairs, shared_samples
from exprbench.data.normalise import normalise
from exprbench.data.study import Study


@pytest.fixture
def make(tmp_path_factory):
    def make(values, labels=None, accessions=None):
        study = Study.from_frame("d", pd.DataFrame(values), labels)
        if accessions:
            study.samples["accession"] = pd.array(accessions, "str")
        return normalise(study, tmp_path_factory.mktemp("d"), {"values": "log"})

    return make


def cohort(samples, genes=300, seed=0):
    """Raw profiles correlate at 0.99, as real ones can."""
    return np.linspace(2, 14, genes) + np.random.default_rng(seed).normal(0, 0.3, (samples, genes))


def pairs(table):
    return [(int(a), int(b)) for a, b in zip(table["sample"], table["other"], strict=True)]


def test_shared_samples_are_found_across_processing(make):
    a, b = cohort(60), cohort(60, seed=1)
    b[:10] = a[20:30] + np.random.default_rng(2).normal(0, 0.03, (10, 300))
    b = 1.5 * b + np.random.default_rng(3).normal(0, 1, 300)
    assert pairs(shared_samples(make(a), make(b))) == [(20 + n, n) for n in range(10)]


def test_a_subset_of_one_class_or_one_sample_is_found(make):
    a = cohort(30)
    a[:10, :100] += 1
    assert pairs(shared_samples(make(a), make(2 * a[:10]))) == [(n, n) for n in range(10)]
    assert pairs(shared_samples(make(a[7:8]), make(a))) == [(0, 7)]


def test_replicates_within_a_dataset(make):
    values = cohort(20)
    values[[5, 9]] = values[2] + np.random.default_rng(1).normal(0, 0.02, (2, 300))
    assert pairs(duplicate_pairs(make(values))) == [(2, 5), (2, 9), (5, 9)]


def test_accessions_match_whatever_the_values(make):
    a = make(cohort(3, 5), accessions=["GSM1", None, "GSM2"])
    b = make(cohort(2, 5, seed=1), accessions=[None, "GSM1"])
    found = shared_samples(a, b)
    assert (pairs(found), found["matched_by"].tolist()) == ([(0, 1)], ["accession"])


@pytest.mark.parametrize(
    ("samples", "genes", "shift"),
    [(24, 3, 0), (24, 12, 0), (2, 300, 0), (4, 300, 5), (6, 300, 5), (24, 60, 5)],
)
def test_no_false_matches_from_few_genes_few_samples_or_strong_classes(make, samples, genes, shift):
    signal = shift * np.outer(np.arange(samples) % 2, np.resize([1, -1], genes))
    a, b = (make(cohort(samples, genes, seed) + signal, ["a", "b"] * (samples // 2)) for seed in (0, 1))
    assert shared_samples(a, b).empty
    assert duplicate_pairs(a).empty
