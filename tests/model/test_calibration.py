import numpy as np
import pytest
from scipy.special import expit, ndtr

from exprbench.model.calibration import Calibration, ScoreScale, threshold_for

GRID = np.sinh(np.linspace(-25, 25, 501))


def fit(score, y):
    return Calibration.fit(np.asarray(score, dtype=float), np.asarray(y), np.arange(len(y)))


@pytest.mark.parametrize("score", [range(8), [0] * 4 + [1] * 4, [-1e9, -900, -700, -300, 200, 500, 800, 1e6]])
def test_four_against_four_shrinks_however_often_it_is_repeated(score):
    score, y = np.array(score, dtype=float), np.repeat([0, 1], 4)
    once, repeated = fit(score, y), Calibration.fit(np.tile(score, 10), np.tile(y, 10), np.arange(80) % 8)
    assert 0.7 < once.probability(score[4:]).mean() <= once.probability(GRID).max() <= 0.9
    assert (np.diff(once.probability(GRID)) >= 0).all()
    np.testing.assert_allclose(repeated.probability(GRID), once.probability(GRID))


def test_noise_constant_and_reversed_scores_give_the_prevalence():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [30, 10])
    found = [fit(rng.normal(size=40), y).probability(rng.normal(size=50)) for _ in range(50)]
    assert np.abs(np.subtract(found, 0.25)).mean() < 0.04
    np.testing.assert_allclose(fit(np.ones(40), y).probability(GRID), 0.25, atol=0.01)
    np.testing.assert_allclose(fit(-y, y).probability(np.array([-1, 0])), 0.25, atol=0.03)


def test_many_samples_give_the_true_probability():
    y, new = np.repeat([0, 1], [1500, 500]), np.linspace(-1, 2.5, 20)
    found = fit(np.random.default_rng(0).normal(size=2000) + 1.5 * y, y).probability(new)
    np.testing.assert_allclose(found, expit(1.5 * (new - 0.75) - np.log(3)), atol=0.06)


@pytest.mark.parametrize("n", [3, 6, 12, 50])
@pytest.mark.parametrize("step", [1e-6, 1.5], ids=["continuous", "tied"])
def test_a_stated_90_percent_holds_on_average(n, step):
    rng, y, reached = np.random.default_rng(0), np.repeat([0, 1], n), []
    for _ in range(300):
        held_out = np.floor((rng.normal(size=2 * n) + y) / step) * step, y, np.arange(2 * n)
        limits = [threshold_for(*held_out, sensitivity=0.9), threshold_for(*held_out, specificity=0.9)]
        cuts = (np.floor(np.divide(limits, step)) + 1) * step
        reached.append([ndtr(1 - cuts[0]), ndtr(cuts[1])])
    assert np.mean(reached, axis=0).min() > 0.89
    assert np.mean(reached, axis=0).max() < (0.94 if step < 1 else 0.995)


@pytest.mark.parametrize("asked", [{}, {"sensitivity": 90}, {"sensitivity": 0.9, "specificity": 0.9}])
def test_a_threshold_needs_one_share(asked):
    with pytest.raises(ValueError, match="either a sensitivity or a specificity"):
        threshold_for(np.arange(4.0), np.array([0, 0, 1, 1]), np.arange(4), **asked)


def test_fits_that_differ_only_in_scale_agree_and_constant_scores_stay_put():
    score = np.array([-2.0, 0.5, 3.0])
    np.testing.assert_allclose(
        ScoreScale.of(9 * score + 4).apply(9 * score + 4), ScoreScale.of(score).apply(score)
    )
    np.testing.assert_allclose(ScoreScale.of(np.full(7, 0.1)).apply(np.full(2, 0.1)), 0, atol=1e-12)
