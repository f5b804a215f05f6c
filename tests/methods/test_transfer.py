import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score

from exprbench.errors import CannotFit
from exprbench.methods.source import Source
from exprbench.methods.transfer.full import TransferClassifier
from exprbench.methods.transfer.scores import broad_ridge, pooled_discriminant
from exprbench.methods.transfer.small import SmallTransferClassifier, condense
from exprbench.methods.transfer.sources import convene
from exprbench.methods.transfer.studies import align_source, as_target
from exprbench.methods.transfer.unlabelled import learn_from_sources
from exprbench.stats.auc import auc

GENES = [f"G{number}" for number in range(600)]
MARKERS = GENES[:15]
both = pytest.mark.parametrize("method", [TransferClassifier, SmallTransferClassifier])


def cohort(seed, negatives, positives, shift=0.9, markers=MARKERS):
    """A cohort on its own platform: each gene has its own level and scale."""
    rng = np.random.default_rng(seed)
    y = np.repeat([0, 1], [negatives, positives])
    values = rng.normal(size=(len(y), len(GENES))) + shift * np.outer(y, np.isin(GENES, markers))
    scale, level = rng.uniform(0.5, 2, len(GENES)), rng.normal(8, 2, len(GENES))
    return pd.DataFrame(values * scale + level, columns=GENES), y


def source(seed, relabel=lambda y: y, genes=GENES, **options):
    X, y = cohort(seed, 40, 40, **options)
    return Source(f"s{seed}", X[genes], relabel(y))


def shuffled(y):
    return np.random.default_rng(0).permutation(y)


def reverse(y):
    return 1 - y


def few_label_auc(model):
    """The mean over eight targets, each with five labels per class."""
    train = np.r_[0:5, 100:105]
    areas = []
    for seed in range(100, 108):
        X, y = cohort(seed, 100, 100)
        score = model.fit(X.iloc[train], y[train]).decision_function(X.drop(index=train))
        areas.append(auc(np.delete(y, train) == 1, score))
    return np.mean(areas)


@both
def test_sources_make_up_for_few_labels(method):
    assert few_label_auc(method()) < 0.8
    assert few_label_auc(method(sources=[source(1), source(2)])) > 0.95


@both
@pytest.mark.parametrize("relabel", [shuffled, reverse])
def test_wrongly_labelled_sources_do_no_harm(method, relabel):
    sources = [source(seed, relabel) for seed in range(4)]
    assert few_label_auc(method(sources=sources)) > few_label_auc(method()) - 0.02


@both
def test_weights_follow_agreement_with_the_target(method):
    sources = [source(1), source(2, shuffled), source(3, reverse), source(4, markers=GENES[-15:])]
    weights = method(sources=sources).fit(*cohort(9, 40, 40)).describe().source_weights
    assert weights["s1"] > 0.2
    assert abs(weights["s2"]) < 0.05
    assert weights["s3"] < -0.2
    assert abs(weights["s4"]) < weights["s1"] / 3
    assert sum(map(abs, weights.values())) < 1


def test_genes_that_one_source_alone_measures_are_used():
    sources = [source(1, genes=GENES[0::2][::-1], shift=1.3), source(2, genes=GENES[1::2], shift=1.3)]
    model = SmallTransferClassifier(sources=sources).fit(*cohort(9, 5, 5)).describe()
    assert len(set(model.features) & set(MARKERS[0::2])) >= 5
    assert len(set(model.features) & set(MARKERS[1::2])) >= 5


@both
def test_a_marker_that_no_source_measures_is_used(method):
    X, y = cohort(9, 40, 40, shift=3, markers=["G599"])
    weights = pd.Series(method(sources=[source(1, genes=GENES[:300])]).fit(X, y).describe().weights)
    assert (weights * X.std()).idxmax() == "G599"


@both
def test_a_source_without_shared_genes_is_marked_and_changes_nothing(method):
    X, y = cohort(9, 10, 15)
    model = method(sources=[Source("mouse", X.add_prefix("m"), y), source(1)]).fit(X, y)
    without = method(sources=[source(1)]).fit(X, y)
    assert model.describe().source_weights == pytest.approx(
        {"mouse (no gene in common)": 0, **without.describe().source_weights}
    )
    np.testing.assert_allclose(model.decision_function(X), without.decision_function(X))


@both
def test_sources_that_all_lack_shared_genes_cannot_be_used(method):
    X, y = cohort(9, 10, 15)
    strangers = [Source(species, X.add_prefix(species), y) for species in ("mouse", "rat")]
    with pytest.raises(CannotFit, match="no gene in common with mouse, rat"):
        method(sources=strangers).fit(X, y)


@both
def test_a_sliver_of_shared_genes_is_refused_but_a_covered_panel_is_not(method):
    X, y = cohort(9, 10, 15)
    with pytest.raises(CannotFit, match="only 3 of 600 genes in common with s1"):
        method(sources=[source(1)]).fit(X.rename(columns={gene: gene.lower() for gene in GENES[3:]}), y)
    assert method(sources=[source(1)]).fit(X[GENES[:3]], y).describe().source_weights["s1"] > 0


def test_replicates_earn_a_source_nothing_once_its_groups_are_known():
    X, y = cohort(1, 10, 10, shift=0)
    patients = np.repeat(np.arange(20), 4)
    flattered, grouped = (
        convene([Source("s", X.iloc[patients], y[patients], groups=groups)], np.array(GENES), np.arange(2))
        for groups in (None, patients)
    )
    assert grouped.credibility() < 0.3 < 0.99 < flattered.credibility()
    assert (grouped.sources[0].size, flattered.sources[0].size) == (20, 80)


def test_a_source_serves_targets_with_different_genes():
    X, y = cohort(9, 10, 10)
    reused = [source(1)]
    TransferClassifier(sources=reused).fit(X, y)
    X = X[GENES[::-1]]
    again, fresh = (TransferClassifier(sources=sources).fit(X, y) for sources in (reused, [source(1)]))
    np.testing.assert_array_equal(again.weights_, fresh.weights_)


@pytest.mark.parametrize("max_genes", [1, 25])
def test_the_scorecard_gives_the_score(max_genes):
    X, y = cohort(9, 12, 20)
    fitted = SmallTransferClassifier(max_genes, sources=[source(1)]).fit(X, y)
    card = fitted.describe()
    assert len(card.features) == max_genes
    by_hand = card.intercept + sum(X[gene] * weight for gene, weight in card.weights.items())
    np.testing.assert_allclose(by_hand, fitted.decision_function(X), atol=1e-9)


@both
def test_the_threshold_serves_a_rare_class(method):
    X, y = cohort(9, 400, 320, shift=1.2)
    train = np.r_[0:100, 400:412]
    predicted = method().fit(X.iloc[train], y[train]).predict(X.drop(index=train))
    assert balanced_accuracy_score(np.delete(y, train), predicted) > 0.82


@both
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(1, 1), (1, 4), (2, 3)])
def test_tiny_training_sets_with_constant_genes(method, sizes):
    X, y = cohort(9, *sizes)
    X[GENES[100:]] = 0.1
    model = method(sources=[source(1)]).fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert not set(model.describe().features) & set(GENES[100:])
    assert not method(sources=[source(1)]).fit(X * 0, y).decision_function(X).any()


def test_unusable_input_is_named():
    X, y = cohort(9, 5, 5)
    with pytest.raises(ValueError, match="DataFrame with symbols"):
        TransferClassifier(sources=[source(1)]).fit(X.to_numpy(), y)
    with pytest.raises(ValueError, match="Source gappy has missing"):
        TransferClassifier(sources=[Source("gappy", X.assign(G3=np.nan), y)]).fit(X, y)
    with pytest.raises(ValueError, match="Source twice has a repeated gene: G1"):
        TransferClassifier(sources=[Source("twice", X[["G1", "G1"]], y)]).fit(X, y)


@pytest.mark.parametrize("n_genes", [8, 100])
def test_the_ridge_equals_scikit_learn(n_genes):
    X, y = cohort(9, 10, 20)
    target = as_target(X.to_numpy()[:, :n_genes], y)
    relevance = target.quality / np.linalg.norm(target.quality)
    expected = relevance * Ridge(alpha=0.1).fit(target.z * relevance, y).coef_
    np.testing.assert_allclose(broad_ridge(target), target.rescaled(expected), atol=1e-9)


@pytest.mark.parametrize("max_genes", [8, 200])
def test_the_discriminant_pools_effects_and_covariances(max_genes):
    X, y = cohort(9, 10, 10)
    target, other = as_target(X.to_numpy(), y), align_source(source(1), X.columns.to_numpy(), np.arange(2))
    effects = 10 * target.effects - 60 * other.effects
    top = np.argsort(-np.abs(effects) * target.quality)[:max_genes]
    relevance = (np.abs(effects) * target.quality)[top]
    relevance /= np.linalg.norm(relevance)
    own, borrowed = (
        LinearDiscriminantAnalysis("lsqr").fit(study.z[:, top] * relevance, study.y).covariance_
        for study in (target, other)
    )
    covariance = 0.25 * own + 0.75 * borrowed + 0.03 * np.eye(max_genes)
    expected = np.zeros(len(GENES))
    expected[top] = relevance * np.linalg.solve(covariance, relevance * effects[top])
    found = pooled_discriminant(target, [other], np.array([-60.0]), max_genes)
    np.testing.assert_allclose(found, target.rescaled(expected), atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_condense_equals_forward_selection_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    z, weights = rng.normal(size=(12, 4)) @ rng.normal(size=(4, 30)), rng.normal(size=30)
    root = np.linalg.cholesky(0.2 * z.T @ z / 12 + 0.8 * np.eye(30)).T

    def imitate(genes):
        return np.linalg.lstsq(root[:, genes], root @ weights)

    chosen = []
    for _ in range(5):
        chosen.append(min(set(range(30)) - set(chosen), key=lambda gene: imitate([*chosen, gene])[1][0]))
    expected = np.zeros(30)
    expected[chosen] = imitate(chosen)[0]
    np.testing.assert_allclose(condense(z, weights, 5), expected, atol=1e-9)


def test_sources_of_another_question_lose_their_trust_as_labels_grow():
    model = TransferClassifier(sources=[source(seed, markers=GENES[-15:]) for seed in (1, 2)])
    few, many = (model.fit(*cohort(9, size, size)).describe().settings["trust"] for size in (2, 50))
    assert many < 0.01 < 0.5 < few


def test_a_cohort_is_scored_without_labels_and_a_dissenting_source_is_ignored():
    X, y = cohort(9, 50, 50)
    scorer, model = learn_from_sources([source(1), source(2), source(3), source(4, reverse)], X)
    score = scorer.assess(X.to_numpy()[:, scorer.columns]).score
    assert auc(y == 1, score) > 0.95
    assert (score.mean(), score.std()) == pytest.approx((0, 1))
    np.testing.assert_allclose(X[list(model.features)] @ pd.Series(model.weights) + model.intercept, score)
    assert model.source_weights["s4"] == 0
    assert model.settings["trust"] > 0.99


def test_without_labels_noise_earns_little_trust_and_one_sample_no_score():
    X, _ = cohort(9, 10, 10)
    assert learn_from_sources([source(1, shift=0), source(2, shift=0)], X)[1].settings["trust"] < 0.3
    for sources, samples in ([source(1)], X[:1]), ([], X):
        with pytest.raises(CannotFit, match="needs a source, and samples that differ"):
            learn_from_sources(sources, samples)
