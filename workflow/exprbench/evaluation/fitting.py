"""Fit one method on one training set. Only the training samples' labels get past this point."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.evaluation.task import Task
from exprbench.evaluation.training_set import NO_SOURCE, Columns, Scaling, training_set, unlabelled_samples
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.external import ExternalClassifier
from exprbench.methods.variant import Variant

_WITHOUT = {
    "sources": NO_SOURCE,
    "source_rules": NO_SOURCE,
    "modules": "no functional module: the sources' rules have too few annotated genes",
    "gene_sets": "no annotated gene",
    "unlabelled": "no unlabelled sample",
}


class Fit(NamedTuple):
    """A fitted estimator for one class against the rest."""

    positive: int
    part: str
    estimator: Classifier
    scaling: Scaling
    kept: Columns  # the columns that it was given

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
    params: dict[str, Any] = {need: inputs[need] for need in variant.entry.inputs if need in inputs}
    if "random_state" in estimator.get_params(deep=False):
        params["random_state"] = seed
    estimator.set_params(**params | variant.params)
    return estimator if isinstance(estimator, Classifier) else ExternalClassifier(estimator)


def leaked_columns(variant: Variant, task: Task) -> dict[int, Ints]:
    """Under the published protocol, choose genes from all labels, as the method's paper did."""
    if variant.protocol != "published":
        return {}
    columns = {}
    for positive in task.positives:
        whole = training_set(variant, task, np.arange(len(task.y)), positive)
        estimator = build_estimator(variant, task.side_inputs.get(positive, {}), 0)
        columns[positive] = np.arange(task.X.shape[1])[whole.kept][
            estimator.preselect(whole.X.to_numpy(), whole.y)
        ]
    return columns


def fit_variant(
    variant: Variant,
    task: Task,
    train: Ints,
    seed: int,
    columns: Mapping[int, Ints] | None = None,
    test: Ints | None = None,
) -> list[Fit]:
    """Fit each part of the method, for each positive class, on the samples at positions `train`.

    Samples in neither `train` nor `test` may serve without their labels.
    """
    spare = None
    if variant.uses_leftover:
        spare = np.setdiff1d(np.arange(len(task.y)), train if test is None else np.union1d(train, test))
    fits = []
    for positive in task.positives:
        training = training_set(variant, task, train, positive, (columns or {}).get(positive))
        inputs = dict(task.side_inputs.get(positive, {}))
        if (unlabelled := unlabelled_samples(task, training, spare)) is not None:
            inputs["unlabelled"] = unlabelled
        for part, estimator in build_estimator(variant, inputs, seed).parts().items():
            estimator.fit(training.X, training.y, groups=training.groups)
            fits.append(Fit(positive, part, estimator, training.scaling, training.kept))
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
