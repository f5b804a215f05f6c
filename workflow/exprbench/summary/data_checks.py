"""What is asked of a dataset without any method: whether it has a signal, and what could mislead."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from exprbench.config.dataset import NONE
from exprbench.config.experiment import CVSettings
from exprbench.data.dataset import Dataset
from exprbench.evaluation.design import Design, encode
from exprbench.evaluation.metrics import combine_parts, fold_aucs
from exprbench.evaluation.uncertainty import auc_estimate
from exprbench.model.covariates import CovariateCoding
from exprbench.model.task import positive_classes
from exprbench.summary.batches import Batches, find_batches
from exprbench.summary.signal import signal_test

PCA_GENES = 2000
LIST_SEPARATOR = "; "


@dataclass(frozen=True)
class DataCheck:
    name: str
    classes: list[str]
    record: dict[str, Any]
    genes: pd.Index
    overview: dict[str, Any]  # its row of data_checks.tsv
    signal: dict[str, Any]  # its part of a row of signal.tsv; empty unless it is a target
    batches: pd.DataFrame
    pca: pd.DataFrame
    covariates: pd.DataFrame | None  # as numbers


def check_data(dataset: Dataset, design: Design | None, cv: CVSettings, declared: list[str]) -> DataCheck:
    """`design` is None for a dataset that is no target, and `declared` is its config's `batch`."""
    samples = (
        dataset.samples.dropna(subset="label")
        if design is None
        else design.samples.assign(group=design.patients)
    )
    groups = None if design is None else encode(samples, dataset.classes)[1]
    found = _batches(dataset, samples["label"], groups, declared)
    batches, signal = found.batches.fillna("(unknown)"), {}
    overview = _overview(dataset) | _batch_overview(found, batches, samples["label"])
    if design is not None:
        test = signal_test(dataset.genes.loc[samples.index], samples["label"], groups, found.batches, cv.seed)
        lists = {
            "confounded_by": test.confounded_by,
            "batch_fields": found.batches.columns,
            "linked_batch_fields": found.following,
            "linked_fields": found.other_following,
        }
        signal = test._asdict() | {key: LIST_SEPARATOR.join(names) for key, names in lists.items()}
        signal["n_groups"], overview["duplicate_pairs"] = samples["group"].nunique(), len(design.duplicates)
        if overview["batch_field"]:
            estimate = _auc_of_batch(batches[overview["batch_field"]], design, dataset.classes, cv)
            overview |= {f"batch_{key}": value for key, value in estimate.items()}
    counts = [
        (dataset.name, name, *key, count)
        for name, cells in batches.items()
        for key, count in pd.crosstab(cells, samples["label"]).stack().items()
    ]
    names = dataset.record.get("covariate_fields")
    return DataCheck(
        dataset.name,
        dataset.classes,
        dataset.record,
        dataset.genes.columns,
        overview,
        signal,
        pd.DataFrame(counts, columns=["dataset", "field", "batch", "label", "n_samples"]),
        principal_components(dataset).join(_batch_of(dataset, found, overview["batch_field"]), on="sample"),
        CovariateCoding.of(dataset.fields, names).encode(dataset.fields) if names else None,
    )


def _batches(dataset: Dataset, labels: pd.Series, groups: np.ndarray | None, declared: list[str]) -> Batches:
    if labels.nunique() < 2 or declared == [NONE]:
        return Batches(pd.DataFrame(index=labels.index), [], [])
    record = dataset.record
    own = {*record.get("label_fields", []), *record.get("grouping", {}).get("fields", [])}
    named = record.get("batch_fields", [])
    fields = dataset.fields.loc[labels.index].drop(columns=own.difference(named), errors="ignore")
    return find_batches(fields, labels, groups, named)


def _batch_of(dataset: Dataset, found: Batches, field: str) -> pd.Series:
    """Return each sample's batch. One that is not declared is known only for the labelled."""
    known = dataset.fields if field in dataset.record.get("batch_fields", []) else found.batches
    return known.get(field, pd.Series(dtype="str")).rename("batch")


def _overview(dataset: Dataset) -> dict[str, Any]:
    record, counts = dataset.record, dataset.samples["label"].value_counts()
    grouping, group_sizes = record["grouping"], dataset.samples["group"].value_counts()
    return {
        "dataset": dataset.name,
        "classes": ", ".join(f"{name} ({counts.get(name, 0)})" for name in dataset.classes),
        "n_labelled": counts.sum(),
        "n_unlabelled": len(dataset.samples) - counts.sum(),
        "n_genes": record["genes"],
        "n_probes": record["probes"],
        "values": record["values"],
        "samples_removed": record["samples_read"] - record["samples"],
        "features_removed": record["features_read"] - record["probes"],
        "imputed_cells": record["imputed_cells"],
        "group_fields": LIST_SEPARATOR.join(grouping["fields"]),
        "groups_found": int((group_sizes > 1).sum()) if grouping["found"] else 0,
        "unnamed_groups": grouping["n_unnamed"],
        "notes": " ".join(record["notes"]),
    }


def _batch_overview(found: Batches, batches: pd.DataFrame, labels: pd.Series) -> dict[str, Any]:
    """Describe the batch field that follows the class, or else the first."""
    name = next(iter([*found.following, *batches.columns]), "")
    if not name:
        return {"batch_field": ""}
    counts = pd.crosstab(batches[name], labels)
    shares_no_batch = (counts[(counts > 0).sum(axis=1) > 1].sum() == 0).any()
    finding = "none" if name not in found.following else "inseparable" if shares_no_batch else "linked"
    return {"batch_field": name, "batch_finding": finding}


def _auc_of_batch(cells: pd.Series, design: Design, classes: list[str], cv: CVSettings) -> dict[str, float]:
    """On the methods' own folds, score each sample by its batch's class mix in the training fold."""
    batch, label, rows = pd.factorize(cells)[0], design.samples["label"].to_numpy(), []
    for split in design.splits:
        train = np.delete(np.arange(len(batch)), split.test)
        sizes = np.bincount(batch[train], minlength=batch.max() + 1)
        for positive in (classes[at] for at in positive_classes(classes)):
            hits = label[train] == positive
            # One imagined sample of the overall mix gives an unseen batch a neutral score.
            share = (np.bincount(batch[train], hits, len(sizes)) + hits.mean()) / (sizes + 1)
            key = ("", split.repeat, split.fold, positive, len(train))
            rows += [(*key, label[at], share[batch[at]]) for at in split.test]
    scores = pd.DataFrame(rows, columns=["part", "repeat", "fold", "positive", "n_train", "label", "score"])
    return auc_estimate(combine_parts(fold_aucs(scores), "honest")[0], cv.scheme)


def principal_components(dataset: Dataset) -> pd.DataFrame:
    """Return each sample on the first two components of the most variable genes."""
    values = dataset.genes.to_numpy()
    values = values[:, np.argsort(-values.var(axis=0), kind="stable")[:PCA_GENES]]
    places, shares = np.zeros((len(values), 2)), np.zeros(2)
    if np.ptp(values, axis=0).any():
        count = min(2, *values.shape)
        pca = PCA(count, svd_solver="arpack" if count < min(values.shape) else "full", random_state=0)
        places[:, :count] = pca.fit_transform(values)
        shares[:count] = pca.explained_variance_ratio_
    return pd.DataFrame(
        {
            "dataset": dataset.name,
            "sample": dataset.samples.index,
            "label": dataset.samples["label"].to_numpy(),
        }
        | {f"pc{at + 1}": places[:, at].round(4) for at in (0, 1)}
        | {f"pc{at + 1}_variance": shares[at].round(4) for at in (0, 1)}
    )
