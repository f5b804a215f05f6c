"""Whether new samples lie where the training samples did, and bringing a cohort there.

No label of a new sample is used. The evidence is the markers: the features that differ most between the
training classes. Samples of the same study lie near some mix of the classes' means. Another study moves
each feature in a way of its own, and rescaling undoes that only if its mix of classes is the same.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc, chdtri

from exprbench.arrays import Bools, Floats, Ints
from exprbench.errors import InputError
from exprbench.stats.scaling import reciprocal, spread, standardise

FEWEST_FOR_COHORT = 10
MIX_TOLERANCE = 0.25  # of a class's share, beyond which rescaling misleads
N_MARKERS = 500
_FEWEST_MARKERS = 10  # to estimate a mix from
_FALSE_DISCOVERIES = 0.05
_FAR, _RARE = 2, 0.002  # times the usual squared distance; and its chance, where markers are few
_HARMLESS_SHIFT = 0.3  # in standard deviations
_LEAST_COHERENCE = 0.4  # of the markers' joint variance in training


class Aligned(NamedTuple):
    values: Floats
    normalisation: str  # "sample" or "cohort"
    decides: bool  # whether classes and probabilities can be trusted, or only the ranks
    far: Bools  # for each sample, whether it is unlike the training samples


def _units(spreads: Floats) -> Floats:
    """Pad the spreads, so that a nearly constant feature cannot outweigh the rest."""
    return np.hypot(spreads, np.median(spreads) / 2 + 1e-6)


def _class_effects(values: Floats, y: Ints) -> Floats:
    """Return classes by features: how far each class's mean is from that of all."""
    return np.array([values[y == label].mean(axis=0) for label in np.unique(y)]) - values.mean(axis=0)


def choose_markers(training: pd.DataFrame, y: Ints) -> tuple[pd.Index, int]:
    """Return the markers, strongest first, and how many of them differ by more than chance."""
    values, sizes = training.to_numpy(), np.bincount(y)
    spreads, between = spread(values), sizes @ _class_effects(values, y) ** 2
    order = np.argsort(-(between / _units(spreads) ** 2).round(9), kind="stable")
    explained = np.minimum(between * reciprocal(spreads) ** 2 / (len(y) - 1), 1)
    p = np.sort(betainc((len(y) - len(sizes)) / 2, (len(sizes) - 1) / 2, 1 - explained))  # the F test
    passing = np.flatnonzero(p <= _FALSE_DISCOVERIES * np.arange(1, len(p) + 1) / len(p))
    n_telling = max(passing.max(initial=0) + 1, _FEWEST_MARKERS)
    return training.columns[order[:N_MARKERS]], int(min(n_telling, N_MARKERS, len(p)))


@dataclass(frozen=True, eq=False)
class TrainingProfile:
    """Where the training samples lie. The fields are a stored format, and hold no sample's values."""

    means: Floats  # by feature of the model's normalisation
    spreads: Floats
    markers: Ints  # positions among those
    class_sizes: Ints
    effects: Floats  # classes by markers, in their units
    # Classes by the first markers, which differ by more than chance: the correlation with their weighted sum.
    loadings: Floats
    usual_distance: float  # the mean square in those units that nine samples in ten stay under

    @classmethod
    def of(cls, training: Floats, y: Ints, markers: Ints, n_telling: int) -> "TrainingProfile":
        means, spreads = training.mean(axis=0), spread(training)
        deviations = (training - means)[:, markers] / _units(spreads[markers])
        effects, z_scores = _class_effects(deviations, y), standardise(deviations[:, :n_telling])
        loadings = standardise(z_scores @ effects[:, :n_telling].T).T @ z_scores / (len(y) - 1)
        usual = float(np.quantile((deviations**2).mean(axis=1), 0.9))
        return cls(means, spreads, markers, np.bincount(y), effects, loadings, usual)

    def align(self, values: Floats, normalisation: str, n_used: int = 0) -> Aligned:
        """Take samples by features, NaN where not measured. Gaps get the training means.

        The model scores the first `n_used` features, so a sample that is wild in those alone is far too.
        """
        measured = np.flatnonzero(np.isnan(values[:, self.markers]).mean(axis=0) < 0.5)
        markers, telling = _Markers(self, measured), measured[measured < self.loadings.shape[1]]
        values = np.where(np.isnan(values), self.means, values)
        if normalisation == "sample" or (normalisation == "auto" and markers.show_same_study(values)):
            chosen, decides = "sample", True
        elif len(values) >= FEWEST_FOR_COHORT:
            same_mix = _Markers(self, telling).show_same_mix(values, self.loadings[:, telling])
            chosen, decides = "cohort", same_mix or normalisation == "cohort"
            values = standardise(values) * self.spreads + self.means
        elif normalisation == "auto":
            chosen, decides = "sample", False
        else:
            raise InputError(f"Rescaling takes at least {FEWEST_FOR_COHORT} samples, not {len(values)}.")
        used = _Markers(self, measured[self.markers[measured] < n_used])
        return Aligned(values, chosen, decides, markers.are_far(values) | used.are_far(values))


class _Markers:
    """Some of a profile's markers, and what they show of new samples."""

    def __init__(self, profile: TrainingProfile, measured: Ints) -> None:
        self.columns, self.n_training = profile.markers[measured], profile.class_sizes.sum()
        self.means = profile.means[self.columns]
        self.units = _units(profile.spreads[profile.markers])[measured]
        self.effects = profile.effects[:, measured]
        self.shares = profile.class_sizes / self.n_training
        self.count = max(len(self.columns), 1)
        self.furthest = max(_FAR * profile.usual_distance, chdtri(self.count, _RARE) / self.count)

    def _deviations(self, values: Floats) -> Floats:
        return (values[:, self.columns] - self.means) / self.units

    def _mix_weights(self, *nuisances: Floats) -> Floats:
        """Return classes by markers: the least-squares weights that turn deviations into changes of share."""
        weights = np.linalg.pinv(np.vstack([self.effects, *nuisances]).T, 1e-8)[: len(self.shares)]
        return weights - np.outer(self.shares, weights.sum(axis=0))

    def _distances(self, deviations: Floats) -> Floats:
        """Return each row's mean square about the mix of classes that is nearest to it."""
        mixes = np.maximum(self.shares + deviations @ self._mix_weights().T, 0)
        residuals = deviations - mixes / mixes.sum(axis=1, keepdims=True) @ self.effects
        return (residuals**2).sum(axis=1) / self.count

    def are_far(self, values: Floats) -> Bools:
        return self._distances(self._deviations(values)) > self.furthest

    def show_same_study(self, values: Floats) -> bool:
        """Whether most samples are near, and so is their mean, which chance moves less."""
        near = values[~self.are_far(values)]
        if 2 * len(near) < len(values):
            return False
        distance = self._distances(self._deviations(near).mean(axis=0, keepdims=True))[0]
        return bool(distance <= self.furthest * (1 / len(near) + 1 / self.n_training) + _HARMLESS_SHIFT**2)

    def show_same_mix(self, values: Floats, loadings: Floats) -> bool:
        """Whether the markers vary together, as where classes are mixed, and imply the training's shares."""
        if self.count < _FEWEST_MARKERS:
            return False
        deviations = self._deviations(values)
        leanings = standardise(deviations) @ self.effects.T  # of each sample towards each class
        in_training = (self.effects * loadings).sum(axis=1)
        if (spread(leanings) ** 2 <= _LEAST_COHERENCE * in_training**2).any():
            return False
        changes = np.abs([_upper_share(leaning) for leaning in leanings.T] - self.shares)
        changes = np.where(np.isnan(changes), self._share_changes(deviations.mean(axis=0)), changes)
        return bool(changes.max() <= MIX_TOLERANCE)

    def _share_changes(self, shifts: Floats) -> Floats:
        """Return how far each class's share has moved, by the markers' shifts, plus one standard error."""
        # A platform may raise all features, and stretch their range.
        nuisances = np.array([np.ones(self.count), self.means]) / self.units
        weights, terms = self._mix_weights(*nuisances), np.vstack([self.effects, nuisances]).T
        residuals = shifts - terms @ np.linalg.lstsq(terms, shifts, 1e-8)[0]
        return np.abs(weights @ shifts) + np.linalg.norm(weights * residuals, axis=1)


def _upper_share(values: Floats) -> float:
    """Return the share of values in the upper of two plain clusters, or NaN if there are not two."""
    n, n_lower = len(values), np.arange(1, len(values))
    sums = np.cumsum(np.sort(values - values.mean()))[:-1]
    explained = sums**2 / (n_lower * (n - n_lower) * values.var())
    # The best cut through one normal cluster explains 2 / pi of its variance, and more by chance.
    is_plain = explained.max() > 2 / np.pi + 1 / np.sqrt(n)
    return float(1 - n_lower[explained.argmax()] / n) if is_plain else np.nan
