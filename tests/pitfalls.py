"""Ordinary studies on which a verdict could invent a signal, or miss one."""

from functools import cache

import numpy as np
import pandas as pd

import exprbench
from exprbench.paths import RESOURCES


@cache
def human_genes():
    genes = pd.read_csv(RESOURCES / "go/genes.tsv.gz", sep="\t", usecols=["symbol", "type"])
    return genes.loc[genes["type"] == "protein-coding", "symbol"].sample(frac=1, random_state=0).tolist()


def frames(values, y, **fields):
    """Return samples by genes, and a sample table whose `label` is case where `y` is 1."""
    names = pd.Index([f"s{number:03}" for number in range(len(y))], name="sample")
    table = pd.DataFrame({"label": np.where(y, "case", "control"), **fields}, names)
    return pd.DataFrame(values, names, human_genes()[: values.shape[1]]), table


def logs(rng, sizes=(20, 20), n_genes=300, shift=0.0):
    y = np.repeat([0, 1], sizes)
    values = rng.normal(size=(len(y), n_genes)) + rng.normal(8, 1.5, n_genes)
    values[y == 1, :20] += shift * np.resize([1, -1], 20)
    return values, y


def biopsies(rng, n_genes=300, named=True):
    patients, y = logs(rng, (10, 10), n_genes)
    values = patients.repeat(3, axis=0) + rng.normal(0, 0.5 if named else 0.3, (60, n_genes))
    return frames(values, y.repeat(3), **({"patient_id": np.arange(20).repeat(3)} if named else {}))


def plates(rng, n_genes=300, strays=2, field="Plate", shift=0.0):
    """All but `strays` samples of each class are on its own plate."""
    values, y = logs(rng, n_genes=n_genes, shift=shift)
    plate = np.where(np.arange(40) % 20 < strays, 1 - y, y)
    return frames(values + np.outer(plate, rng.normal(0, 0.5, n_genes)), y, **{field: plate + 1})


def disease_by_treatment(rng, shift=0.0, batched=False):
    """Twenty patients, each sampled before and after a treatment that does nothing."""
    patients, y = logs(rng, (10, 10), shift=shift)
    fields = {"donor": np.arange(20).repeat(2)} | ({"plate": y.repeat(2)} if batched else {})
    X, table = frames(patients.repeat(2, axis=0) + rng.normal(0, 0.7, (40, 300)), y.repeat(2), **fields)
    return X, table.assign(label=table["label"] + np.tile([" before", " after"], 20))


def depths(rng, n_genes=1000, ratio=3, fold_change=1):
    y = np.repeat([0, 1], 20)
    means = rng.lognormal(2.5, 1.5, n_genes) * rng.gamma(10, 0.1, (40, n_genes))
    means[y == 1, :20] *= fold_change
    return frames(rng.poisson(means * (rng.lognormal(0, 0.15, 40) * ratio**y)[:, None]), y)


def gaps(rng, n_genes=300):
    values, y = logs(rng, n_genes=n_genes)
    return frames(np.where(rng.random(values.shape) < np.where(y, 0.25, 0.05)[:, None], np.nan, values), y)


def clinical_columns(rng, n_genes=300):
    X, table = frames(*logs(rng, n_genes=n_genes))
    ill = (table["label"] == "case").to_numpy()
    names = ["PSA", "BMI", "DFI", "tumor_purity"]
    return X.assign(**{name: rng.normal(6 + 4 * ill) for name in names}), table


def saved(folder, X, table):
    """Save a study as a user would, and return the least that a config can say about it."""
    folder.mkdir(exist_ok=True)
    X.to_csv(folder / "values.csv")
    table.to_csv(folder / "samples.csv")
    label = {"field": "label", "positive": "case", "negative": "control"}
    return {"expression": str(folder / "values.csv"), "samples": str(folder / "samples.csv"), "label": label}


def run_files(folder, X, table, methods=("nb",), **dataset):
    config = {"datasets": {"study": saved(folder, X, table) | dataset}, "methods": list(methods)}
    return exprbench.run(config, progress=False)
