"""What was read, what was dropped, and what could mislead."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from exprbench.data.dataset import Dataset
from exprbench.report.batches import BatchCheck, check_batches
from exprbench.report.figures import Figures
from exprbench.report.plots.data import samples_overview
from exprbench.report.run import Run
from exprbench.report.views import Cell, Columns, Grid, Table, tint

_PCA_GENES = 2000
_MOST_ROWS = 30
_CHECKS = (
    "dataset family classes n_labelled n_unlabelled n_genes n_probes values samples_removed features_removed "
    "imputed_cells duplicate_pairs batch_finding batch_auc batch_ci_low batch_ci_high notes"
)
_OVERVIEW: Columns = {
    "dataset": "Dataset",
    "classes": "Classes",
    "n_unlabelled": ("No label", ",.0f"),
    "n_genes": ("Genes", ",.0f"),
    "values": "Read as",
    "samples_removed": ("Samples dropped", ",.0f"),
    "features_removed": ("Features dropped", ",.0f"),
    "duplicate_pairs": ("Near duplicates", ",.0f"),
    "batch_auc": ("AUC of batch", ".2f"),
}
_REMOVED: Columns = {"kind": "Dropped", "count": ("Number", ",d"), "reason": "Why", "examples": "Such as"}
_DUPLICATES: Columns = {"sample": "Sample", "other": "Near duplicate", "correlation": ("Correlation", ".3f")}
_SHARED: Columns = {"dataset": "Dataset", "other_dataset": "Other dataset", "size": ("Shared samples", ",d")}


def principal_components(dataset: Dataset) -> pd.DataFrame:
    """Return each sample on the first two components of the most variable genes."""
    values = dataset.genes.to_numpy()
    values = values[:, np.argsort(-values.var(axis=0), kind="stable")[:_PCA_GENES]]
    centred, n = values - values.mean(axis=0), len(values)
    gram = centred @ centred.T
    variances, vectors = eigh(gram, subset_by_index=(max(n - 2, 0), n - 1))
    table = dataset.samples[["label"]].rename_axis("sample").reset_index().assign(dataset=dataset.name)
    table[["pc1", "pc2", "pc1_variance", "pc2_variance"]] = 0.0
    for number, (variance, vector) in enumerate(
        zip(variances[::-1].clip(0), vectors.T[::-1], strict=True), 1
    ):
        sign = np.sign(vector[np.abs(vector).argmax()])  # or it would depend on the linear algebra library
        table[f"pc{number}"] = (sign * vector * np.sqrt(variance)).round(4)
        table[f"pc{number}_variance"] = round(variance / (gram.trace() or 1), 4)
    return table[["dataset", *table.columns.drop("dataset")]]


def _checks_row(
    run: Run, dataset: Dataset, n_duplicates: int | None, batch: BatchCheck | None
) -> dict[str, Any]:
    record = dataset.record
    return {
        "dataset": dataset.name,
        "family": run.experiment.family(dataset.name),
        "classes": ", ".join(f"{name} ({count})" for name, count in record["class_counts"].items()),
        "n_labelled": sum(record["class_counts"].values()),
        "n_unlabelled": record["unlabelled"],
        "n_genes": record["genes"],
        "n_probes": record["probes"],
        "values": record["values"],
        "samples_removed": record["samples_read"] - record["samples"],
        "features_removed": record["features_read"] - record["probes"],
        "imputed_cells": record["imputed_cells"],
        "duplicate_pairs": n_duplicates,
        "batch_finding": batch and batch.finding,
        **{f"batch_{key}": value for key, value in (batch.figures if batch else {}).items()},
        "notes": " ".join(record["notes"]),
    }


def _count_grid(corner: str, counts: pd.DataFrame, file: str) -> Grid:
    cells = {
        key: Cell(f"{count:,}", count, colour=tint(0.5 * count / max(counts.max().max(), 1)))
        for key, count in counts.stack().items()
    }
    return Grid(corner, list(counts.index), list(counts.columns), cells, file)


def _details(run: Run, figures: Figures, dataset: Dataset, pca: pd.DataFrame) -> dict[str, Any]:
    name, record, batch = dataset.name, dataset.record, check_batches(run, dataset.name)
    file = f"folds/{name}/duplicates.tsv"
    duplicates = (
        Table(run.read(file, ("sample", "other")), _DUPLICATES, _MOST_ROWS, file)
        if name in run.targets
        else None
    )
    removed = pd.DataFrame(record["removed"], columns=list(_REMOVED))
    removed["examples"] = [", ".join(names[:5]) for names in removed["examples"]]
    n_genes = min(_PCA_GENES, record["genes"])
    caption = (
        f"{name}: each sample's median, quartiles, and 5th and 95th percentiles; and the samples on the "
        f"first two principal components of the {n_genes:,} most variable genes."
    )
    return {
        "name": name,
        "record": record,
        "row": _checks_row(run, dataset, duplicates.total if duplicates else None, batch),
        "picture": figures.add(
            f"data/{name}", samples_overview(record["quantiles"], pca, dataset.classes), caption
        ),
        "removed": Table(removed, _REMOVED, file=f"datasets/{name}/normalised/removed.tsv"),
        "duplicates": duplicates,
        "batch": batch,
        "batch_counts": batch and _count_grid("Batch", batch.counts.head(_MOST_ROWS), "tables/batches.tsv"),
    }


def _shared_genes(run: Run, genes: dict[str, set[str]]) -> list[dict[str, Any]]:
    families, rows = [], []
    for family, names in run.experiment.families.items():
        if len(members := [name for name in names if name in genes]) > 1:
            counts = pd.DataFrame({a: {b: len(genes[a] & genes[b]) for b in members} for a in members})
            rows += [(family, *pair, count) for pair, count in counts.stack().items()]
            in_all = len(set.intersection(*(genes[name] for name in members)))
            grid = _count_grid("Genes in common", counts, "tables/shared_genes.tsv")
            families.append({"name": family, "in_all": in_all, "grid": grid})
    run.write("shared_genes", pd.DataFrame(rows, columns=["family", "dataset", "other_dataset", "n_genes"]))
    return families


def build(run: Run, figures: Figures) -> dict[str, Any]:
    details, components, genes = [], [], {}
    for name in dict.fromkeys([*run.targets, *run.experiment.used]):
        dataset = run.dataset(name)
        components.append(principal_components(dataset))
        details.append(_details(run, figures, dataset, components[-1]))
        genes[name] = set(dataset.genes.columns)
    batches = [
        (item["name"], *key, count)
        for item in details
        if item["batch"]
        for key, count in item["batch"].counts.stack().items()
    ]
    checks = pd.DataFrame([item["row"] for item in details], columns=_CHECKS.split())
    run.write("data_checks", checks.astype({"duplicate_pairs": "Int64"}))
    run.write("batches", pd.DataFrame(batches, columns=["dataset", "batch", "label", "n_samples"]))
    run.write("pca", pd.concat(components))
    shared = (
        run.table("shared_samples")
        .query("dataset < other_dataset")
        .drop_duplicates(["dataset", "sample", "other_dataset"])
    )
    return {
        "overview": Table(checks, _OVERVIEW, file="tables/data_checks.tsv", hide_empty=True),
        "datasets": details,
        "families": _shared_genes(run, genes),
        "shared": Table(
            shared.groupby(["dataset", "other_dataset"], as_index=False).size(),
            _SHARED,
            file="tables/shared_samples.tsv",
        ),
    }
