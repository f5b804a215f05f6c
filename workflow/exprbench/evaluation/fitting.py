"""Fit one method on one training set. Only the training samples' labels get past this point."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.evaluation.task import Task
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.external import ExternalClassifier
from exprbench.methods.variant import Variant

_WITHOUT = {
    "sources": "no source: no other labelled dataset is in its family",
    "source_rules": "no source: no other labelled dataset is in its family",
    "modules": "no functional module: the sources' rules have too few annotated genes",
    "gene_sets": "no annotated gene",
    "unlabelled": "no unlabelled sample",
}


@dataclass(frozen=True)
class Scaling:
    """Each feature's centre and unit, from training samples alone.

    Centring on the whole dataset would give a held-out sample away: its values
    would be minus the sum of the others.
    """

    centre: Floats
    unit: Floats
    columns: pd.Index

    @classmethod
    def of(cls, training: Floats, columns: pd.Index, scale: str) -> "Scaling":
        unit = np.ones(len(columns))
        if scale == "z":
            spread = training.std(axis=0, ddof=1)
            unit = np.where(spread > 1e-12, spread, np.inf)
        return cls(training.mean(axis=0), unit, columns)

    def apply(self, values: Floats) -> pd.DataFrame:
        scaled = values - self.centre
        scaled /= self.unit
        return pd.DataFrame(scaled, columns=self.columns, copy=False)


class Fit(NamedTuple):
    """A fitted estimator for one class against the rest."""

    positive: int
    part: str
    estimator: Classifier
    scaling: Scaling
    kept: Ints | slice  # the columns that it was given

    def assess(self, values: Floats) -> Assessment:
        """Answer for samples on the task's log scale."""
        answer = self.estimator.assess(self.scaling.apply(values).iloc[:, self.kept])
        if not np.isfinite(answer.score).all():
            raise CannotFit("it gave a score that is not a finite number")
        return answer


def build_estimator(variant: Variant, inputs: Mapping[str, Any], seed: int) -> Classifier:
    estimator = variant.entry.load()()
    for need in variant.entry.needs:
        if inputs.get(need) is None or not len(inputs[need]):
            raise CannotFit(_WITHOUT[need])
    params = {need: inputs[need] for need in variant.entry.inputs if need in inputs}
    if "random_state" in estimator.get_params(deep=False):
        params["random_state"] = seed
    estimator.set_params(**params | variant.params)
    return estimator if isinstance(estimator, Classifier) else ExternalClassifier(estimator)


def leaked_columns(variant: Variant, task: Task) -> dict[int, Ints]:
    """Under the published protocol, choose genes from all labels, as the method's paper did."""
    if variant.protocol != "published":
        return {}
    values = task.X.to_numpy()
    scaled = Scaling.of(values, task.X.columns, variant.entry.scale).apply(values).to_numpy()
    return {
        positive: build_estimator(variant, task.side_inputs.get(positive, {}), 0).preselect(
            scaled, (task.y == positive).astype(np.int64)
        )
        for positive in task.positives
    }


def fit_variant(
    variant: Variant, task: Task, train: Ints, seed: int, columns: Mapping[int, Ints] | None = None
) -> list[Fit]:
    """Fit each part of the method, for each positive class, on the samples at positions `train`."""
    training = task.X.to_numpy()[train]
    scaling = Scaling.of(training, task.X.columns, variant.entry.scale)
    X, labels, groups = scaling.apply(training), task.y[train], task.groups[train]
    fits = []
    for positive in task.positives:
        kept = (columns or {}).get(positive, slice(None))
        inputs = dict(task.side_inputs.get(positive, {}))
        if task.unlabelled is not None and len(task.unlabelled):
            inputs["unlabelled"] = scaling.apply(task.unlabelled.to_numpy()).iloc[:, kept]
        for part, estimator in build_estimator(variant, inputs, seed).parts().items():
            estimator.fit(X.iloc[:, kept], (labels == positive).astype(np.int64), groups=groups)
            fits.append(Fit(positive, part, estimator, scaling, kept))
    return fits


def answers(fits: list[Fit], values: Floats, n_classes: int) -> dict[str, np.ndarray]:
    """Score samples with each fit. Returns columns, with a row per fit and sample.

    `row` is the sample's position in `values`; `positive` and `predicted` are class positions.
    """
    found = [fit.assess(values) for fit in fits]
    predicted = [answer.predicted for answer in found]
    abstained = [answer.abstained for answer in found]
    if n_classes > 2:
        for index, fit in enumerate(fits):
            rivals = [other for other, rival in enumerate(fits) if rival.part == fit.part]
            winner = np.argmax([found[other].score for other in rivals], axis=0)
            predicted[index] = np.array([fits[other].positive for other in rivals])[winner]
            abstained[index] = np.all([found[other].abstained for other in rivals], axis=0)
    return {
        "part": np.repeat(np.array([fit.part for fit in fits], dtype=object), len(values)),
        "row": np.tile(np.arange(len(values)), len(fits)),
        "positive": np.repeat([fit.positive for fit in fits], len(values)),
        "score": np.concatenate([answer.score for answer in found]),
        "predicted": np.concatenate(predicted),
        "abstained": np.concatenate(abstained),
    }
