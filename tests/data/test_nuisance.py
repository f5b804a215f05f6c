"""Depth and gaps that follow the class must neither make a signal nor hide one."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.errors import InputError

Y = np.repeat([0, 1], 16)
SHAPE = (len(Y), 1000)


def counts(seed, signal=0, fold=3):
    random = np.random.default_rng(seed)
    means = np.exp(random.normal(3, 2, SHAPE[1])) * random.gamma(10, 0.1, SHAPE)
    means[Y == 1, :40] *= 1 + signal
    return random.poisson(means * (random.lognormal(0, 0.2, len(Y)) * fold**Y)[:, None]).astype(float)


def gapped(seed, signal=0, rates=(0.05, 0.25)):
    random = np.random.default_rng(seed)
    values = random.normal(8, 2, SHAPE[1]) + random.normal(0, 1, SHAPE)
    values[Y == 1, :40] += 1.6 * signal
    return np.where(random.random(SHAPE) < np.take(rates, Y)[:, None], np.nan, values)


def genes(values, y=Y, block=None, **steps):
    study = Study.from_frame("d", pd.DataFrame(values), None if y is None else list(map(str, y)))
    return normalise(study, block={"normalise": steps, **(block or {})}).genes


def auc(values):
    """A radial machine sees differences in variance as well as in mean."""
    X = ((values - values.mean()) / values.std()).to_numpy()
    folds = StratifiedKFold(4).split(X, Y)
    return np.mean([roc_auc_score(Y[b], SVC().fit(X[a], Y[a]).decision_function(X[b])) for a, b in folds])


@pytest.mark.parametrize(("make", "untreated"), [(counts, {"thin": False}), (gapped, {"missing": "median"})])
def test_a_nuisance_alone_gives_no_signal_and_hides_none(make, untreated):
    assert np.mean([auc(genes(make(seed), **untreated)) for seed in range(4)]) > 0.7
    assert np.mean([auc(genes(make(seed))) for seed in range(10)]) == pytest.approx(0.5, abs=0.1)
    assert np.mean([auc(genes(make(seed, signal=1))) for seed in range(3)]) > 0.9


@pytest.mark.parametrize("values", [counts(1, fold=1), gapped(1, rates=(0.1, 0.1))])
def test_a_study_without_one_keeps_its_values(values):
    pd.testing.assert_frame_equal(genes(values), genes(values, thin=False, missing="median"))


@pytest.mark.parametrize(("make", "forced"), [(counts, {"thin": True}), (gapped, {"missing": "failed"})])
def test_the_remedy_needs_no_label_and_no_order(make, forced):
    values, random = pd.DataFrame(make(0)), np.random.default_rng(0)
    expected = genes(values)
    pd.testing.assert_frame_equal(genes(values, None, **forced), expected)
    rows, columns = random.permutation(SHAPE[0]), random.permutation(SHAPE[1])
    pd.testing.assert_frame_equal(genes(values.iloc[rows, columns], Y[rows]), expected, check_like=True)


@pytest.mark.parametrize("fold", [1, 3])
def test_depth_that_shows_in_tpm_is_noted(fold):
    values = counts(1, fold=fold)
    study = Study.from_frame("d", pd.DataFrame(1e6 * values / values.sum(axis=1)[:, None]), list(map(str, Y)))
    assert any("more zeros" in note for note in normalise(study).record["notes"]) == (fold == 3)


def test_a_scored_cohorts_labels_are_not_looked_at():
    block = {"scored_only": True}
    pd.testing.assert_frame_equal(genes(counts(0), Y, block), genes(counts(0), None, block))


def test_a_filled_count_has_its_own_librarys_depth():
    values = np.outer([1, 1, 1, 10], np.arange(100.0) + 50)
    values[3, 7] = np.nan
    found = genes(values, None, {"values": "counts"}, max_missing=0.3, drop_constant=False)
    assert np.ptp(found["7"]) < 0.05


@pytest.mark.parametrize(("sizes", "present"), [((4, 4), 1), ((12, 12), 1), ((92, 8), 1), ((92, 8), 0)])
def test_features_present_in_one_class_raise_a_question(sizes, present):
    y, random = np.repeat([0, 1], sizes), np.random.default_rng(0)
    values = random.normal(8, 1, (len(y), 300))
    values[y != present, :20] = np.nan
    values[random.random(values.shape) < 0.02] = np.nan
    with pytest.raises(InputError, match="missing: low"):
        genes(values, y)
    assert roc_auc_score(y == present, genes(values, y, missing="low").iloc[:, :20].mean(axis=1)) == 1
    assert genes(values, y, missing="failed").notna().all(axis=None)
