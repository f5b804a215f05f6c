"""Simulated studies for the tests."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from exprbench.config.experiment import Config, CVSettings
from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.evaluation.design import draw_design
from exprbench.evaluation.experiment import Experiment
from exprbench.evaluation.tasks import Run
from exprbench.model.task import Task

CV = CVSettings(folds=5, repeats=1)
_AS_GIVEN = {"values": "log", "normalise": {"quantile": False, "drop_constant": False}}


def study(seed, sizes=(15, 15), n_genes=60, shift=2.5, n_signal=8, genes=None):
    """Return log-scale values and labels. Class c is raised in its own block of `n_signal` genes."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = rng.normal(size=(len(y), n_genes)) + np.linspace(6, 10, n_genes)
    for label in range(1, len(sizes)):
        values[y == label, (label - 1) * n_signal : label * n_signal] += shift
    columns = genes or [f"G{gene}" for gene in range(n_genes)]
    return pd.DataFrame(values, index=[f"s{seed}_{i:03}" for i in range(len(y))], columns=columns), y


def task_of(X, y, groups=None, **rest):
    classes = [f"class{label}" for label in range(y.max() + 1)]
    return Task(classes, X, y, np.arange(len(y)) if groups is None else groups, **rest)


def dataset_of(name, X, y):
    """Return the values unchanged as a dataset, with classes class0, class1 and so on. -1 is no label."""
    labels = [f"class{label}" if label >= 0 else None for label in y]
    return normalise(Study.from_frame(name, X, labels), None, _AS_GIVEN)


def variant_of(method, **settings):
    """Return the variant for one item of a config's `methods`."""
    config = {"datasets": {"d": {"geo": "GSE1"}}, "methods": [{"method": method, "id": "m"} | settings]}
    return Experiment(Config.of(config)).methods["m"]


def run_of(variant, X, y):
    """Return a run with nothing but its own labelled samples."""
    dataset = dataset_of("d", X, y)
    return Run(variant, dataset, draw_design(dataset, CV))


@cache
def _gene_set_folder():
    folder, rng = TemporaryDirectory(), np.random.default_rng(0)
    sets = [[f"set{k}", "na", *(f"G{gene}" for gene in rng.choice(60, 10, replace=False))] for k in range(40)]
    Path(folder.name, "sets.gmt").write_text("\n".join(map("\t".join, sets)))
    return folder


@cache
def _full_run(seed, **design):
    (X, y), (unlabelled, _) = study(seed, **design), study(seed + 3000, **design)
    run = run_of(None, pd.concat([X, unlabelled]), np.append(y, np.full(len(y), -1)))
    rng, dataset = np.random.default_rng(seed), run.dataset
    age = rng.normal(60, 5, 2 * len(y)) + 5 * design.get("shift", 2.5) * np.tile(y, 2)
    fields = {"age": age, "sex": rng.choice(["f", "m"], len(age)), "plate": np.arange(len(age)) % 2}
    dataset.fields = pd.DataFrame(fields, dataset.samples.index).astype("str")
    dataset.record |= {"covariate_fields": ["age", "sex"], "batch_fields": ["plate"]}
    with_signal = design | {"shift": design.get("shift") or 2.5}
    family = [dataset_of(f"source{k}", *study(seed + 1000 * k, **with_signal)) for k in (1, 2)]
    files = {"ontology": "unread", "annotations": "unread", "gmt": f"{_gene_set_folder().name}/sets.gmt"}
    return replace(run, family=family, gene_set_files=files)


def full_run(variant, seed, **design):
    """Return a run with every input that a method or step can ask for. The sources always have a signal."""
    run = _full_run(seed, **design)
    return replace(run, variant=variant, family=run.family if variant.uses_sources else ())
