"""Simulated studies for the tests."""

import numpy as np
import pandas as pd
from exprbench.evaluation.task import Task

from exprbench.data.dataset import standardise
from exprbench.methods.rule_learning.priors import learn_source_rules
from exprbench.methods.source import Source

CV = {"scheme": "kfold", "folds": 5, "repeats": 1, "seed": 1, "max_pairs": 200}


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


def full_task(seed, **design):
    """Return a task with every side input that a method can ask for. The sources always have a signal."""
    X, y = study(seed, **design)
    others = [study(seed + step, **design | {"shift": design.get("shift") or 2.5}) for step in (1000, 2000)]
    sources = [Source(f"source{i}", standardise(values), labels) for i, (values, labels) in enumerate(others)]
    rng = np.random.default_rng(0)
    sets = {f"set{number}": list(rng.choice(X.columns, 10, replace=False)) for number in range(40)}
    inputs = {
        "sources": sources,
        "source_rules": {source.name: learn_source_rules(source) for source in sources},
        "modules": sets,
        "gene_sets": sets,
    }
    return task_of(X, y, unlabelled=study(seed + 3000, **design)[0], side_inputs={1: inputs})
