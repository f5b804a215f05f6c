from collections import Counter

import numpy as np
import pandas as pd
import pytest

from exprbench.summary.signal import signal_test


def classes(*sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def expression(rng, y, shift=0.0, genes=40, changed=10):
    x = rng.normal(size=(len(y), genes))
    x[:, :changed] += shift * y[:, None]
    return x


def effect(rng, codes, genes=40):
    return rng.normal(size=(codes.max() + 1, genes))[codes]


def run(x, y, groups=None, **batches):
    return signal_test(pd.DataFrame(x), pd.Series(y), groups, pd.DataFrame(batches), seed=0)


def leaning_plate(n, strays):
    plate = classes(n, n)
    plate[:strays], plate[n : n + strays] = 1, 0
    return plate


def noise(rng, shift):
    y = classes(6, 6)
    return run(expression(rng, y, shift), y)


def unequal_groups(rng, shift):
    groups = classes(*range(1, 11))
    y = rng.permutation(classes(5, 5))[groups]
    return run(expression(rng, y, shift) + effect(rng, groups), y, groups)


def larger_groups_in_one_class(rng, shift):
    groups = classes(*[1] * 3, *[6] * 10)
    y = classes(3, 10)[groups]
    return run(expression(rng, y, shift), y, groups)


def pairs_measured_twice(rng, shift):
    groups, y = classes(*[4] * 8), np.tile([0, 0, 1, 1], 8)
    return run(expression(rng, y, shift) + effect(rng, groups) + effect(rng, 2 * groups + y), y, groups)


def four_pairs(rng, shift):
    groups, y = classes(2, 2, 2, 2), np.tile([0, 1], 4)
    return run(expression(rng, y, shift) + effect(rng, groups), y, groups)


def two_hospitals(rng, shift):
    groups, y = classes(8, 8), classes(6, 2, 2, 6) % 2
    return run(expression(rng, y, shift) + effect(rng, groups), y, groups)


def plate_that_follows_the_class(rng, shift):
    y, plate = classes(12, 12), leaning_plate(12, 1)
    return run(expression(rng, y, shift) + effect(rng, plate), y, plate=plate)


def plate_that_leans_too_little_to_prove(rng, shift):
    y, plate = classes(6, 6), leaning_plate(6, 1)
    return run(expression(rng, y, shift) + effect(rng, plate), y, plate=plate)


@pytest.mark.parametrize(
    "design",
    [
        noise,
        unequal_groups,
        larger_groups_in_one_class,
        pairs_measured_twice,
        four_pairs,
        two_hospitals,
        plate_that_follows_the_class,
        plate_that_leans_too_little_to_prove,
    ],
)
def test_no_signal_is_invented_and_none_is_missed(design):
    findings = Counter(design(np.random.default_rng(seed), 0).finding for seed in range(30))
    assert findings["signal"] <= 3
    assert all(design(np.random.default_rng(seed), 6).finding == "signal" for seed in range(3))


@pytest.mark.parametrize(("n", "finding", "p"), [(3, "none", 1 / 10), (4, "signal", 1 / 35)])
def test_small_studies_try_every_labelling(n, finding, p):
    y = classes(n, n)
    result = run(expression(np.random.default_rng(0), y, 5, genes=20000), y)
    assert (result.finding, result.p, result.least_p) == (finding, pytest.approx(p), pytest.approx(p))


@pytest.mark.parametrize(("strays", "shift"), [(0, 0), (0, 3), (2, 0)])
def test_a_difference_that_a_plate_can_explain_is_confounded(strays, shift):
    rng, y, plate = np.random.default_rng(0), classes(12, 12), leaning_plate(12, strays)
    result = run(expression(rng, y, shift) + effect(rng, plate), y, lane=np.arange(24) % 2, plate=plate)
    assert (result.finding, result.confounded_by) == ("confounded", ["plate"])
    assert result.p_ignoring_batches < 0.01 < result.p
    assert (result.least_p == 1) == (strays == 0)


def test_pairs_split_over_two_plates_are_confounded():
    rng, y = np.random.default_rng(0), classes(8, 8)
    assert run(expression(rng, y, 3), y, np.arange(16) % 8, plate=y).finding == "confounded"


@pytest.mark.parametrize(("shift", "finding"), [(0, "none"), (2, "signal")])
def test_many_unrelated_batches_change_nothing(shift, finding):
    rng, y = np.random.default_rng(0), classes(12, 12)
    batches = {f"of_{levels}": rng.integers(levels, size=24) for levels in (2, 3, 4, 5, 8, 60)}
    x = expression(rng, y, shift) + effect(rng, batches["of_3"])
    assert run(x, y, **batches).finding == finding


def test_one_gene_in_20000_is_found():
    y = classes(10, 10)
    assert run(expression(np.random.default_rng(0), y, 5, genes=20000, changed=1), y).p < 0.01


def test_a_marker_of_eight_cases_in_100_is_found():
    y, x = classes(92, 8), np.random.default_rng(0).exponential(size=(100, 1000))
    x[:, 0] = 5 * y
    assert run(x, y).p < 0.01


def test_outliers_do_not_hide_a_signal():
    rng, y = np.random.default_rng(0), classes(10, 10)
    x = expression(rng, y, 2, genes=200)
    x[0] *= 20
    x[rng.random(x.shape) < 0.03] += 50
    assert run(x, y).p < 0.01


def test_one_class_of_four_may_carry_the_signal():
    y = classes(5, 5, 5, 5)
    assert run(expression(np.random.default_rng(0), y == 2, 3), y).p < 0.01


def test_the_order_of_genes_does_not_matter():
    rng, y = np.random.default_rng(0), classes(10, 10)
    x = expression(rng, y, genes=1000).round()
    assert run(x, y) == run(x[:, rng.permutation(1000)], y)


def test_constant_genes_show_nothing():
    assert run(np.ones((8, 10)), classes(4, 4)).p == 1


def test_gliomas_show_a_signal_even_at_ten_against_ten(shared):
    found = []
    for study in ("Freije", "Gravendeel", "Petalidis", "Phillips", "Sun"):
        x = pd.read_csv(shared / f"data/brain/{study}.expr.tsv.gz", sep="\t", index_col=0).T.to_numpy()
        y = pd.read_csv(shared / f"data/brain/{study}.samples.tsv", sep="\t")["label"]
        assert run(x, y).finding == "signal"
        for seed in range(6):
            cut = y.groupby(y).sample(10, random_state=seed)
            found.append(run(x[cut.index], cut).finding == "signal")
    assert np.mean(found) >= 0.75
