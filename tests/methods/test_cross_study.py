import gc
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import recall_score, roc_auc_score

from exprbench.errors import CannotFit
from exprbench.methods.cross_study import screened
from exprbench.methods.cross_study.meta_score import MetaScoreClassifier, hedges_g, random_effects
from exprbench.methods.cross_study.pooled_enet import PooledElasticNetClassifier
from exprbench.methods.cross_study.stacking import StackingClassifier
from exprbench.methods.cross_study.studies import AlignedStudy
from exprbench.methods.source import Source
from exprbench.stats.scaling import spread
from synthetic import study

each_method = pytest.mark.parametrize(
    "method", [MetaScoreClassifier, StackingClassifier, PooledElasticNetClassifier]
)
TABLE = np.loadtxt(Path(__file__).parents[1] / "reference/glmnet/input.tsv")
THIRDS = [(TABLE[start::3, 1:], TABLE[start::3, 0].astype(int)) for start in range(3)]


def weak(seed, sizes=(30, 30), shift=0.7):
    return study(seed, sizes, n_genes=600, shift=shift, n_signal=20)


def held_out_auc(model):
    X, y = weak(99, (150, 150))
    return roc_auc_score(y, model.decision_function(X))


def test_pooled_effects_equal_metafors():
    """From metafor 3.8-1: rma(measure="SMD", method="DL"), where the first study lacks every second gene."""
    (X, y), *others = THIRDS
    studies = [
        AlignedStudy.of(X * (np.arange(60) % 2 == 0), y, None),
        *(AlignedStudy.of(*third, None) for third in others),
    ]
    pooled, weights = random_effects(*np.stack([hedges_g(one) for one in studies], axis=1))
    assert pooled[:6] == pytest.approx([0.77136, 1.33039, 0.86843, 0.77928, 0.8592, 2.40387], abs=1e-5)
    errors = weights.sum(axis=0) ** -0.5
    assert errors[:6] == pytest.approx([0.39436, 0.69896, 0.39789, 0.48639, 0.69386, 0.92053], abs=1e-5)


def test_both_elastic_nets_equal_glmnets():
    """From glmnet 4.1-6, on the thirds after scale(), with their log odds as offsets."""
    *sources, (X, y) = [(pd.DataFrame(X).add_prefix("G"), y) for X, y in THIRDS]
    sources = [Source(str(at), *third) for at, third in enumerate(sources)]
    for correction_penalty, expected in [
        (100, [0.14854, 0.19936, 0.10584, 0.12168, 0.08569, 0.32952, 0.09982, 0]),
        (0.3, [0.15893, 0.20275, 0.10991, 0.12168, 0.08569, 0.64834, 0.11687, 0]),
    ]:
        model = PooledElasticNetClassifier(0.1, 0.5, correction_penalty, sources=sources).fit(X, y)
        assert (model.weights_ * spread(X))[:8] == pytest.approx(expected, abs=5e-4)


def test_the_meta_score_is_the_mean_of_rising_genes_less_that_of_falling_ones():
    X, y = study(0, n_signal=3, shift=4)
    X["G2"] *= -1
    centred = X - X.mean()
    score = MetaScoreClassifier(n_genes=3).fit(X, y).decision_function(X)
    np.testing.assert_allclose(score, (centred["G0"] + centred["G1"]) / 2 - centred["G2"], atol=1e-9)


def test_replicates_add_no_precision_to_an_effect():
    (X, y), patients = THIRDS[0], np.repeat(np.arange(10), 4)
    precision = hedges_g(AlignedStudy.of(X[patients], y[patients], patients))[1]
    assert np.median(precision / hedges_g(AlignedStudy.of(X, y, None))[1]) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("noise_is", ["source", "target"])
def test_replicates_do_not_make_noise_look_good(noise_is):
    """Any one study of noise can look good by chance, so this takes the median of five."""
    patients, found = np.repeat(np.arange(30), 4), []
    for seed in range(1, 6):
        X, y = weak(seed, (15, 15), shift=0)
        for groups in (patients, None):
            noise = X.iloc[patients], y[patients]
            if noise_is == "source":
                sources = [Source("s", *noise, groups=groups)]
                weight = StackingClassifier(sources=sources).fit(*weak(20)).source_weights_["s"]
                pooled = PooledElasticNetClassifier(sources=sources).fit(*weak(20))
            else:
                stacked = StackingClassifier(sources=[Source("s", *weak(20))]).fit(*noise, groups)
                weight = 1 - stacked.source_weights_["s"]
                pooled = PooledElasticNetClassifier().fit(*noise, groups)
            found.append([weight, 1 / pooled.settings_["penalty"]])
    honest, fooled = np.median(np.reshape(found, (5, 2, 2)), axis=0)
    assert (honest < fooled / 2).all()


def test_stacking_drops_a_reversed_source():
    X, y = weak(3)
    sources = [Source("a", *weak(1)), Source("b", *weak(2)), Source("reversed", X, 1 - y)]
    weights = StackingClassifier(sources=sources).fit(*weak(0, (10, 10))).describe().source_weights
    assert weights["reversed"] == 0 < min(weights["a"], weights["b"])


@each_method
def test_sources_help_though_each_lacks_genes(method):
    studies = [weak(seed) for seed in range(1, 4)]
    sources = [
        Source(f"s{at}", X.drop(columns=X.columns[at::3]).iloc[:, ::-1], y)
        for at, (X, y) in enumerate(studies)
    ]
    sources.append(Source("mouse", studies[0][0].add_prefix("m"), studies[0][1]))
    X, y = weak(0, (5, 5))
    model = method(sources=sources).fit(X, y)
    assert held_out_auc(model) > max(0.8, held_out_auc(method().fit(X, y)) + 0.1)
    described = model.describe()
    assert [weight > 0 for weight in described.source_weights.values()] == [True, True, True, False]
    assert sum(described.source_weights.values()) <= 1 + 1e-9
    score = X[list(described.weights)] @ pd.Series(described.weights) + described.intercept
    np.testing.assert_allclose(model.decision_function(X), score, atol=1e-9)


@each_method
def test_with_sources_the_boundary_finds_a_rare_class(method):
    model = method(sources=[Source("s", *weak(1, shift=1.2))]).fit(*weak(0, (60, 6), shift=1.2))
    X, y = weak(2, (100, 100), shift=1.2)
    assert recall_score(y, model.predict(X), average=None).min() > 0.75


@each_method
def test_sources_that_cannot_be_matched_are_refused(method):
    X, y = weak(0)
    with pytest.raises(CannotFit, match="no gene in common with mouse"):
        method(sources=[Source("mouse", X.add_prefix("m"), y)]).fit(X, y)
    with pytest.raises(ValueError, match="must be a DataFrame"):
        method(sources=[Source("s", X, y)]).fit(X.to_numpy(), y)
    with pytest.raises(ValueError, match="missing or infinite"):
        method(sources=[Source("s", X.assign(G1=np.nan), y)]).fit(X, y)


@each_method
def test_what_is_kept_between_fits_changes_no_result(method):
    def fresh():
        return [Source(str(seed), *weak(seed)) for seed in (1, 2, 3)]

    (X, y), kept = weak(0, (8, 8)), fresh()
    for used, genes, n_genes in [(1, X, 30), (2, X, 30), (2, X.iloc[:, ::-1], 30), (2, X.iloc[:, ::-1], 9)]:
        again, first = (
            method(n_genes=n_genes, sources=[s[0], s[used]]).fit(genes, y) for s in (kept, fresh())
        )
        np.testing.assert_array_equal(again.weights_, first.weights_)


def test_a_source_is_fitted_once_and_then_let_go(monkeypatch):
    model = StackingClassifier(sources=[Source("s", *weak(1))]).fit(*weak(0, (6, 6)))
    sizes, fit = [], screened.logistic_path
    monkeypatch.setattr(screened, "logistic_path", lambda X, *rest: sizes.append(len(X)) or fit(X, *rest))
    clone(model).fit(*weak(2, (6, 6)))
    assert max(sizes) == 12
    source = weakref.ref(model.sources[0])
    del model
    gc.collect()
    assert source() is None
