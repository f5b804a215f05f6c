"""Fit on one whole dataset and score another: `apply`, and each pair of `cross_study`."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from exprbench.analyses.alignment import align
from exprbench.arrays import Ints
from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import shared_samples
from exprbench.errors import CannotFit
from exprbench.evaluation.aggregate import auc_figures
from exprbench.evaluation.crossvalidate import fit_seed
from exprbench.evaluation.fitting import answers, fit_variant
from exprbench.evaluation.inputs import Files, load_task
from exprbench.evaluation.metrics import combine_parts, decision_metrics, fold_aucs
from exprbench.evaluation.result import OK
from exprbench.evaluation.sources import find_shared_samples, matching_class, sources_for, with_their_groups
from exprbench.evaluation.splits import Split, training_positions
from exprbench.evaluation.target_modules import modules_of
from exprbench.evaluation.task import Task
from exprbench.methods.rule_learning.parameters import RULE_PARAMETERS
from exprbench.methods.rule_learning.priors import learn_source_rules
from exprbench.methods.variant import Variant
from exprbench.ontology.go import GeneOntology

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


def _without_cohort(variant: Variant, task: Task, training: Dataset, cohort: Dataset, files: Files) -> Task:
    """Rebuild what comes from the sources, since the cohort, or some of its samples, may be among them."""
    others = [other for other in map(Dataset, files.get("others", [])) if other.name != cohort.name]
    if not others:
        return task
    pairs = (find_shared_samples([other, seen]) for other in others for seen in (training, cohort))
    shared = pd.concat(pairs).replace({"other_dataset": {cohort.name: training.name}})
    settings = {name: variant.params[name] for name in RULE_PARAMETERS if name in variant.params}
    side_inputs = {positive: dict(inputs) for positive, inputs in task.side_inputs.items()}
    for positive, inputs in side_inputs.items():
        sources = inputs["sources"] = sources_for(training, positive, others, shared)
        if "source_rules" in variant.inputs:
            inputs["source_rules"] = {
                source.name: learn_source_rules(source, **settings) for source in sources
            }
        if "modules" in variant.inputs and "gmt" not in files:
            plain = {name: [asdict(rule) for rule in rules] for name, rules in inputs["source_rules"].items()}
            modules = modules_of(plain, GeneOntology(files["ontology"], files["annotations"]), variant.params)
            inputs["modules"] = {module["name"]: frozenset(module["genes"]) for module in modules}
    return replace(task, side_inputs=side_inputs)


def _cohort_labels(training: Dataset, cohort: Dataset) -> pd.Series:
    """Return the cohort's labels in the training data's names, missing where there is no counterpart."""
    names = {matching_class(cohort, training.classes, at): name for at, name in enumerate(training.classes)}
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
        figures |= auc_figures(folds, "kfold")
        known = known[known["part"] == best] if best else known
    return figures | (decision_metrics(known) if decided else {})


def _score(
    variant: Variant, files: Files, cohort: Dataset, normalisation: str, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    training = Dataset(files["dataset"])
    aligned, labels = align(training, cohort, normalisation), _cohort_labels(training, cohort)
    if aligned.normalisation == "cohort" and labels.notna().all() and labels.nunique() == 1:
        raise CannotFit("refused: it has one class, whose signal would be removed with the platform's effect")
    seen = with_their_groups(cohort.samples, set(shared_samples(cohort, training)["sample"]))
    unseen = aligned.cohort[~seen].sort_index()
    if unseen.empty:
        raise CannotFit(f"every sample is also in {training.name}")

    task = load_task(variant, files, aligned.training, cohort)
    task = _without_cohort(variant, task, training, cohort, files)
    train = training_positions(task.y, task.groups, Split(0, 0, np.arange(0)), variant.train_per_class, seed)
    found = answers(fit_variant(variant, task, train, fit_seed(seed)), unseen.to_numpy(), len(task.classes))
    classes, samples = np.array(task.classes, dtype=object), unseen.index[found["row"]]
    decided = (
        aligned.normalisation == "sample"
        or normalisation == "cohort"
        or _has_similar_mix(labels, task.y, training.classes)
    )
    scores = pd.DataFrame(found).assign(
        sample=samples,
        label=labels[samples].to_numpy(),
        positive=classes[found["positive"]],
        predicted=classes[found["predicted"]] if decided else None,
        status=OK if decided else "rank only",
    )
    summary = _figures(scores, variant.protocol, len(classes), decided) | {
        "status": OK,
        "n_scored": len(unseen),
        "n_shared_samples": int(seen.sum()),
        "n_genes": unseen.shape[1],
        "normalisation": aligned.normalisation,
        "note": "" if decided else _RANKS_ONLY,
    }
    left_out = pd.DataFrame({"sample": cohort.samples.index[seen], "status": f"also in {training.name}"})
    return pd.concat([scores, left_out]), summary


def score_cohort(
    variant: Variant, files: Files, cohort: Dataset, normalisation: str, seed: int
) -> Mapping[str, pd.DataFrame]:
    """Return the tables `scores` and `summary`. `files` are as for `load_task`, plus `others`."""
    variant = replace(variant, params=variant.entry.for_new_cohorts | variant.params)
    key = {"train": Dataset(files["dataset"]).name, "dataset": cohort.name, "method": variant.id}
    try:
        scores, summary = _score(variant, files, cohort, normalisation, seed)
    except CannotFit as reason:
        scores, summary = pd.DataFrame(), {"status": str(reason)}
    return {
        "scores": scores.assign(**key).reindex(columns=SCORE_COLUMNS),
        "summary": pd.DataFrame([summary | key], columns=SUMMARY_COLUMNS),
    }
