from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from exprbench.errors import InputError
from exprbench.model.alignment import N_MARKERS, TrainingProfile, choose_markers

N_GENES = 800
PLATFORM = np.random.default_rng(0).normal(size=N_GENES)


def samples(seed, *sizes):
    """Each class but the first moves 100 genes of its own, half of them up."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(seed).normal(size=(len(y), N_GENES)) + np.linspace(6, 10, N_GENES)
    for label in range(1, len(sizes)):
        values[y == label, label * 100 : label * 100 + 100] += np.resize([2, -2], 100)
    return values, y


def profile_of(*sizes):
    values, y = samples(1, *sizes)
    markers, n_telling = choose_markers(pd.DataFrame(values), y)
    return TrainingProfile.of(values, y, markers.to_numpy(), n_telling)


def choice(profile, values):
    aligned = profile.align(values, "auto")
    return aligned.normalisation if aligned.decides else "ranks"


def panel(values, columns):
    return np.where(np.isin(np.arange(N_GENES), columns), values, np.nan)


@pytest.mark.parametrize("training", [(4, 4), (20, 20), (10, 50)])
@pytest.mark.parametrize("sizes", [(20, 20), (0, 1), (1, 0), (0, 30), (200, 3)])
@pytest.mark.parametrize("n_measured", [N_GENES, 10])
def test_the_same_study_is_left_as_it_is_whatever_its_mix(training, sizes, n_measured):
    profile, values = profile_of(*training), samples(2, *sizes)[0]
    measured = profile.markers[:10] if n_measured == 10 else np.arange(N_GENES)
    aligned = profile.align(panel(values, measured), "auto")
    assert (aligned.normalisation, aligned.decides) == ("sample", True)
    np.testing.assert_array_equal(aligned.values[:, measured], values[:, measured])


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [((20, 20), "cohort"), ((0, 30), "ranks"), ((30, 0), "ranks"), ((36, 4), "ranks"), ((4, 4), "ranks")],
)
def test_another_study_gets_classes_only_with_enough_samples_and_the_same_mix(sizes, expected):
    assert choice(profile_of(20, 20), samples(2, *sizes)[0] + PLATFORM) == expected


def test_plain_clusters_show_the_mix_where_a_platform_moves_the_genes_as_a_class_would():
    profile = profile_of(20, 20)
    misleading = PLATFORM + samples(3, 0, 50)[0].mean(axis=0) - samples(4, 50)[0].mean(axis=0)
    assert choice(profile, samples(2, 20, 20)[0] + misleading) == "cohort"
    assert choice(profile, samples(2, 33, 7)[0] + 0.3 * misleading + PLATFORM) == "ranks"


def test_a_shift_too_small_to_show_in_one_sample_shows_in_a_cohort():
    profile, values = profile_of(20, 20), samples(2, 20, 20)[0] + 0.7 * PLATFORM
    assert not profile.align(values, "sample").far.any()
    assert choice(profile, values) == "cohort"


def test_a_missing_class_of_three_is_noticed():
    profile = profile_of(15, 15, 15)
    assert choice(profile, samples(2, 15, 15, 15)[0] + PLATFORM) == "cohort"
    assert choice(profile, samples(2, 20, 20, 0)[0] + PLATFORM) == "ranks"
    assert choice(profile, samples(2, 0, 0, 20)[0]) == "sample"


def test_one_class_is_noticed_even_if_the_platform_hides_its_shift():
    profile, values = profile_of(20, 20), samples(2, 0, 40)[0]
    assert choice(profile, values - values.mean(axis=0) + profile.means + PLATFORM) == "ranks"


def test_a_few_genes_cannot_show_the_mix():
    profile = profile_of(20, 20)
    assert choice(profile, panel(samples(2, 20, 20)[0] + 3 * PLATFORM, profile.markers[:5])) == "ranks"


def test_a_wild_sample_is_marked_and_changes_nothing_for_the_rest():
    profile, values = profile_of(20, 20), samples(2, 6, 6)[0]
    values[0] += 30 * PLATFORM
    aligned = profile.align(values, "auto")
    assert (aligned.normalisation, aligned.far.tolist()) == ("sample", [True] + [False] * 11)
    assert choice(profile, values[:1]) == "ranks"


def test_a_sample_that_is_wild_only_in_the_models_genes_is_marked():
    profile, values = profile_of(20, 20), samples(2, 3, 3)[0]
    values[0, :20] += 4
    assert not profile.align(values, "auto").far.any()
    assert profile.align(values, "auto", n_used=20).far.tolist() == [True] + [False] * 5


def test_the_user_overrules_the_choice():
    profile, values = profile_of(20, 20), samples(2, 0, 30)[0] + 3 * PLATFORM
    moved = profile.align(values, "cohort")
    assert moved.decides and profile.align(values, "sample").decides
    np.testing.assert_allclose(moved.values.mean(axis=0), profile.means)
    np.testing.assert_allclose(moved.values.std(axis=0, ddof=1), profile.spreads)
    with pytest.raises(InputError, match="at least 10 samples, not 9"):
        profile.align(values[:9], "cohort")


def test_a_profile_holds_nothing_by_sample():
    profile = profile_of(90, 90)
    shapes = {np.shape(getattr(profile, field.name)) for field in fields(profile)}
    assert shapes == {(), (2,), (N_GENES,), (N_MARKERS,), (2, N_MARKERS), profile.loadings.shape}
    assert 100 <= profile.loadings.shape[1] < 115
