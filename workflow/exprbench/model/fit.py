"""Fit one method, with fixed settings, to the genes of some samples."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from exprbench.arrays import Ints
from exprbench.errors import CannotFit
from exprbench.methods.base import Classifier
from exprbench.methods.context import NO_SOURCE
from exprbench.methods.external import ExternalClassifier
from exprbench.methods.source import Source
from exprbench.model.merge import merge
from exprbench.model.model import Member, Model
from exprbench.model.select import choose, gene_p, meta_analysis_p
from exprbench.model.task import Task
from exprbench.model.training_set import TrainingSet
from exprbench.model.variant import Variant
from exprbench.stats.folds import stratified_folds
from exprbench.stats.overlap import require_overlap

Preselected = Mapping[int, Ints]  # the task's columns, by positive class
_INNER_FOLDS = 5


def fit(
    variant: Variant,
    task: Task,
    rows: Ints,
    seed: int,
    spare: Ints | None = None,
    preselected: Preselected | None = None,
) -> Model:
    """Fit on the samples at `rows`. Those at `spare` may serve without their labels."""
    members = []
    for positive in task.positives:
        training = training_set(variant, task, rows, positive, (preselected or {}).get(positive))
        params = dict(task.prepared.get(positive, {}))
        if "unlabelled" in variant.entry.uses:
            params["unlabelled"] = _unlabelled(task, training, spare if variant.uses_leftover else None)
        for part, estimator in build_estimator(variant, params, seed).parts().items():
            # A model that will be calibrated gets its boundary from the same held-out scores.
            unplaced = variant.probabilities and estimator.moves_boundary(training.y)
            (estimator.without_boundary() if unplaced else estimator).fit(
                training.X, training.y, groups=training.groups
            )
            scorer = estimator.scorer()
            transform = training.transform.then_select(scorer.columns)
            share = float(training.y.mean()) if unplaced else None
            members.append(
                Member(positive, part, transform, scorer, describe=estimator.describe, class_share=share)
            )
    return Model(tuple(task.classes), task.X.columns, tuple(members))


def inner_fits(
    variant: Variant, task: Task, rows: Ints, seed: int, preselected: Preselected | None = None
) -> Iterator[tuple[Ints, Ints, Model]]:
    """Yield the training rows, held-out rows and model of each fold within `rows`. Groups stay whole."""
    rng = np.random.default_rng(seed)
    for train, test in stratified_folds(task.y[rows], task.groups[rows], _INNER_FOLDS, rng):
        yield rows[train], rows[test], fit(variant.for_ranking(), task, rows[train], seed, None, preselected)


def training_set(
    variant: Variant, task: Task, rows: Ints, positive: int, preselected: Ints | None = None
) -> TrainingSet:
    """Take the samples through the variant's steps: shared genes, merging, gene selection and scaling."""
    if variant.entry.level == "covariates":
        return TrainingSet.of(task, rows, positive, task.covariate_columns).filled().standardised("z")
    training = own = _on_shared_genes(
        TrainingSet.of(task, rows, positive, task.gene_columns), variant, task, positive
    )
    if variant.merge:
        training = merge(own, variant.merge, _sources(task, positive))
    if preselected is not None:
        training = training.selected(np.searchsorted(training.transform.columns, preselected))
    elif variant.select and variant.selects_with_sources:
        p = meta_analysis_p(own.values, own.y, own.features, _sources(task, positive))
        training = training.selected(choose(p, variant.select))
    elif variant.select:
        p = gene_p(variant.select.test, training.values, training.y)
        training = training.selected(choose(p, variant.select))
    return training if variant.entry.scale == "none" else training.standardised(variant.entry.scale)


def build_estimator(variant: Variant, params: Mapping[str, Any], seed: int | None = None) -> Classifier:
    estimator = variant.blank_estimator()
    if seed is not None and "random_state" in estimator.get_params(deep=False):
        estimator.set_params(random_state=seed)
    estimator.set_params(**{**params, **variant.params})
    if not isinstance(estimator, Classifier):
        return ExternalClassifier(estimator)
    as_published = variant.protocol == "published" and "balanced" not in variant.params
    return estimator.without_boundary() if variant.ranks_only or as_published else estimator


def preselect(variant: Variant, task: Task) -> Preselected:
    """Under the published protocol, choose genes from all labels, as the method's paper did."""
    if variant.protocol != "published":
        return {}
    columns = {}
    for positive in task.positives:
        whole = training_set(variant, task, np.arange(len(task.y)), positive)
        estimator = build_estimator(variant, task.prepared.get(positive, {}), 0)
        columns[positive] = whole.transform.columns[estimator.preselect(whole.values, whole.y)]
    return columns


def _sources(task: Task, positive: int) -> Sequence[Source]:
    if sources := task.sources.get(positive):
        return sources
    raise CannotFit(NO_SOURCE)


def _on_shared_genes(training: TrainingSet, variant: Variant, task: Task, positive: int) -> TrainingSet:
    """Keep the genes that every cohort to be pooled measures too."""
    others = [] if task.unlabelled_elsewhere is None else [task.unlabelled_elsewhere]
    if variant.merge:
        others += [source.expression for source in _sources(task, positive)]
    if not others:
        return training
    measured = [other.columns.get_indexer(training.features) >= 0 for other in others]
    shared = np.flatnonzero(np.all(measured, axis=0))
    fewest = min(other.shape[1] for other in others)
    require_overlap(len(shared), len(training.features), fewest, "all the cohorts that it pools")
    return training.selected(shared)


def _unlabelled(task: Task, training: TrainingSet, spare: Ints | None) -> pd.DataFrame | None:
    """Return the cohort's own unlabelled samples, those at `spare`, and those of other cohorts."""
    own = [] if task.unlabelled is None else [task.unlabelled.to_numpy()]
    if spare is not None:
        own.append(task.X.to_numpy()[spare])
    found = [training.transform.apply(values) for values in own]
    if (others := task.unlabelled_elsewhere) is not None:
        z_scores = others.to_numpy()[:, others.columns.get_indexer(training.features)]
        found.append(z_scores * training.values.std(axis=0, ddof=1))
    return pd.DataFrame(np.vstack(found), columns=training.features) if sum(map(len, found)) else None
