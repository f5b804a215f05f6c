"""Fit on one whole dataset and score another: `apply`, and each pair of `cross_study`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from exprbench.analyses.alignment import align
from exprbench.arrays import Ints
from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import find_shared_samples, shared_samples
from exprbench.errors import OK, CannotFit
from exprbench.evaluation.crossvalidate import fit_seed
from exprbench.evaluation.metrics import combine_parts, decision_metrics, fold_aucs
from exprbench.evaluation.sources import matching_class, with_their_groups
from exprbench.evaluation.splits import Split, training_positions
from exprbench.evaluation.tasks import Run
from exprbench.evaluation.uncertainty import auc_estimate
from exprbench.model.train import train

SCORE_COLUMNS = [
    "train",
    "dataset",
    "method",
    "sample",
    "score",
    "predicted",
    "positive",
    "label",
    "abstained",
    "part",
    "status",
]
SUMMARY_COLUMNS = [
    "train",
    "dataset",
    "method",
    "auc",
    "ci_low",
    "ci_high",
    "status",
    "accuracy",
    "balanced_accuracy",
    "mcc",
    "abstention_rate",
    "majority_accuracy",
    "n_scored",
    "n_shared_samples",
    "n_genes",
    "normalisation",
    "note",
]
_RANKS_ONLY = (
    "Scores rank the samples, but no class is predicted: removing the platform effect assumes a class "
    "mix like the training data's. If that holds, set `normalisation: cohort`."
)
# With the rarest class's share further than this from the training data's, a matched mean misleads.
_MIX_TOLERANCE = 0.25


class CohortResult(NamedTuple):
    scores: pd.DataFrame
    summary: pd.DataFrame


def _without_cohort(run: Run, cohort: Dataset) -> Run:
    """Take the cohort, and any of its samples, out of the sources."""
    others = [other for other in run.family if other.name != cohort.name]
    pairs = [find_shared_samples([other, seen]) for other in others for seen in (run.dataset, cohort)]
    shared = pd.concat(pairs).replace({"other_dataset": {cohort.name: run.dataset.name}}) if pairs else None
    return replace(run, family=others, shared=shared)


def _cohort_labels(training: Dataset, cohort: Dataset) -> pd.Series:
    """Return the cohort's labels in the training data's names, missing where there is no counterpart."""
    names = {matching_class(cohort, training, at): name for at, name in enumerate(training.classes)}
    return cohort.samples["label"].map({theirs: ours for theirs, ours in names.items() if theirs})


def _has_similar_mix(labels: pd.Series, y: Ints, classes: list[str]) -> bool:
    shares = labels.value_counts(normalize=True).reindex(classes, fill_value=0).to_numpy()
    mostly_known = labels.notna().mean() >= 0.5
    return bool(mostly_known and np.abs(shares - np.bincount(y) / len(y)).max() <= _MIX_TOLERANCE)


def _figures(scores: pd.DataFrame, protocol: str, n_classes: int, decided: bool) -> dict[str, float]:
    known = scores.dropna(subset="label").assign(repeat=1, fold=1, n_train=0)
    if known.empty:
        return {}
    figures = {"majority_accuracy": known["label"].value_counts(normalize=True).max()}
    if known["label"].nunique() == n_classes:
        folds, best = combine_parts(fold_aucs(known), protocol)
        figures |= auc_estimate(folds, "kfold")
        known = known[known["part"] == best] if best else known
    return figures | (decision_metrics(known) if decided else {})


def _score(run: Run, cohort: Dataset, normalisation: str, seed: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    training, variant = run.dataset, run.variant
    aligned, labels = align(training, cohort, normalisation), _cohort_labels(training, cohort)
    if aligned.normalisation == "cohort" and labels.notna().all() and labels.nunique() == 1:
        raise CannotFit("refused: it has one class, whose signal would be removed with the platform's effect")
    seen = with_their_groups(cohort.samples, set(shared_samples(cohort, training)["sample"]))
    unseen = aligned.cohort[~seen].sort_index()
    if unseen.empty:
        raise CannotFit(f"every sample is also in {training.name}")

    on_genes = replace(variant, entry=replace(variant.entry, level="genes"))
    parts = {part: getattr(training, part) for part in Dataset.__dataclass_fields__}
    run = replace(run, variant=on_genes, dataset=Dataset(**parts | {"genes": aligned.training}))
    task = _without_cohort(run, cohort).task(cohort=cohort)
    rows = training_positions(task.y, task.groups, Split(0, 0, np.arange(0)), variant.train_per_class, seed)
    spare = np.setdiff1d(np.arange(len(task.y)), rows)
    found = train(variant, task, rows, fit_seed(seed), spare).answers(unseen.to_numpy())
    samples = unseen.index[found["row"]]
    decided = (
        aligned.normalisation == "sample"
        or normalisation == "cohort"
        or _has_similar_mix(labels, task.y, training.classes)
    )
    scores = pd.DataFrame(found).assign(
        sample=samples,
        label=labels[samples].to_numpy(),
        positive=found["positive"],
        predicted=found["predicted"] if decided else None,
        status=OK if decided else "rank only",
    )
    summary = _figures(scores, variant.protocol, len(task.classes), decided) | {
        "status": OK,
        "n_scored": len(unseen),
        "n_shared_samples": int(seen.sum()),
        "n_genes": unseen.shape[1],
        "normalisation": aligned.normalisation,
        "note": "" if decided else _RANKS_ONLY,
    }
    left_out = pd.DataFrame({"sample": cohort.samples.index[seen], "status": f"also in {training.name}"})
    return pd.concat([scores, left_out]), summary


def score_cohorts(run: Run, cohorts: Sequence[Dataset], normalisation: str, seed: int) -> list[CohortResult]:
    params = run.variant.entry.for_new_cohorts | run.variant.params
    run, results = replace(run, variant=replace(run.variant, params=params)), []
    for cohort in cohorts:
        key = {"train": run.dataset.name, "dataset": cohort.name, "method": run.variant.id}
        try:
            scores, summary = _score(run, cohort, normalisation, seed)
        except CannotFit as reason:
            scores, summary = pd.DataFrame(), {"status": str(reason)}
        scores = scores.assign(**key).reindex(columns=SCORE_COLUMNS)
        results.append(CohortResult(scores, pd.DataFrame([summary | key], columns=SUMMARY_COLUMNS)))
    return results
