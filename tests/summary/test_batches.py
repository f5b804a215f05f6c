import numpy as np
import pandas as pd
import pytest

from exprbench.summary.batches import find_batches

Y = np.repeat([0, 1], 12)
MOSTLY = np.where(np.arange(24) % 12 == 0, 1 - Y, Y)


def find(declared=(), groups=None, **fields):
    labels = pd.Series(np.array(["normal", "tumour"])[Y])
    return find_batches(pd.DataFrame(fields, index=labels.index).astype("str"), labels, groups, declared)


@pytest.mark.parametrize("name", ["Plate", "plate_id", "RNABatch", "Sequencing run", "scanYear", "Centre"])
def test_a_technical_name_makes_a_batch(name):
    found = find(**{name: MOSTLY}, lane=np.arange(24) % 3)
    assert (list(found.batches), found.following, found.other_following) == ([name, "lane"], [name], [])


@pytest.mark.parametrize("name", ["stage", "platelets", "KIT", "lab_glucose", "hospital stay", "tumour site"])
def test_a_clinical_field_is_only_listed(name):
    found = find(**{name: MOSTLY}, diagnosis=np.array(["N", "T"])[Y], sex=np.arange(24) % 2)
    assert (list(found.batches), found.other_following) == ([], [name])


@pytest.mark.parametrize(
    "form",
    [
        "2019-0{batch}-14 10:{sample:02}",
        "Oct 2{batch} 2003",
        "14/0{batch}/2019",
        "0{batch}-Mar-19",
        "GSM{sample}_20190{batch}14.CEL",
        "20012345678{batch}_R{sample:02}C01",
        "TCGA-A1-00{sample:02}-01A-11R-A14{batch}-07",
    ],
)
def test_dates_and_barcodes_are_cut_to_the_day_or_chip(form):
    found = find(x=[form.format(batch=batch + 1, sample=sample) for sample, batch in enumerate(MOSTLY)])
    assert found.following == ["x"]
    assert (pd.factorize(found.batches["x"])[0] == 1 - MOSTLY).all()


@pytest.mark.parametrize("name", ["date of birth", "DOB", "diagnosis_date", "DeathDate", "last_follow_up"])
def test_clinical_dates_are_not_batches(name):
    assert find(**{name: [f"195{batch}-01-01" for batch in MOSTLY]}).batches.empty


@pytest.mark.parametrize("per_patient", [1, 2])
def test_a_day_of_one_patient_widens_to_its_month(per_patient):
    patient = np.arange(24) // per_patient
    days = [f"2019-0{label + 1}-{day + 1:02}" for label, day in zip(Y, patient, strict=True)]
    found = find(groups=patient, scanned=days)
    assert (set(found.batches["scanned"]), found.following) == ({"2019-01", "2019-02"}, ["scanned"])


def test_a_declared_field_is_a_batch_whatever_its_name():
    assert find(["stage"], stage=MOSTLY).following == ["stage"]


def test_a_field_that_is_unique_constant_or_empty_is_nothing():
    found = find(Run=[f"SRR{at}" for at in range(24)], plate=["A"] * 24, batch=[None] * 24)
    assert (list(found.batches), found.other_following) == ([], [])


def test_a_measurement_that_follows_the_class_is_listed():
    assert find(age=40 + np.arange(24)).other_following == ["age"]
