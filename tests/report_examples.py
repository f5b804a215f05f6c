"""Runs for the tests of the summary and the report."""

import numpy as np
import pandas as pd

import exprbench
from exprbench.config.experiment import Config
from exprbench.data.duplicates import find_shared_samples
from exprbench.evaluation.benchmark import Benchmark
from exprbench.evaluation.crossvalidate import PREDICTION_COLUMNS
from exprbench.evaluation.design import draw_design
from exprbench.evaluation.experiment import Experiment
from exprbench.summary.data_checks import check_data
from exprbench.summary.summarise import summarise
from synthetic import dataset_of, study


def write_study(folder, name, seed=0, classes=("low", "high"), per_class=12, batch=None, **design):
    """Write a simulated study, and return its block for a config."""
    X, y = study(seed, (per_class,) * len(classes), **design)
    samples = pd.DataFrame({"class": np.array(classes)[y]} | ({"plate": batch(y)} if batch else {}), X.index)
    files = {"expression": str(folder / f"{name}.csv"), "samples": str(folder / f"{name}.samples.csv")}
    X.T.rename_axis("gene").to_csv(files["expression"])
    samples.rename_axis("sample").to_csv(files["samples"])
    return files | {"label": {"field": "class", "classes": list(classes)}}


def real_run(datasets, methods, **config):
    config = {"datasets": datasets, "methods": methods, "cv": {"folds": 4, "repeats": 1}} | config
    return exprbench.run(config, progress=False)


def _made_up(dataset, design, method, shift, rng):
    """Scores are noise plus `shift` in the positive class, and each fold has an offset of its own."""
    if isinstance(shift, str):
        return Benchmark(dataset.name, method, b"", status=shift)
    classes, labels, rows = dataset.classes, design.samples["label"], []
    scores = rng.normal(size=len(labels)) + shift * (labels == classes[1]).to_numpy()
    for repeat, fold, test in design.splits:
        offset = rng.normal(scale=10)
        for at in test:
            about = (repeat, fold, labels.index[at], labels.iloc[at], classes[1], scores[at] + offset, np.nan)
            rows.append((*about, classes[int(scores[at] > shift / 2)], False, "", len(labels) - len(test)))
    predictions = pd.DataFrame(rows, columns=PREDICTION_COLUMNS)
    return Benchmark(
        dataset.name, method, b"", predictions=predictions, cpu_seconds=1, n_features=1, n_rules=0
    )


def simulated_summary(shifts, *, noise=(), specs=None, per_class=20, shared=(), null_auc=None, **config):
    """Put made-up scores through the real summary.

    `shifts` is {dataset: {method: a class difference in standard deviations, or a status}}. The classes
    differ in every dataset but those in `noise`. Under shuffled labels every AUC is near `null_auc`.
    """
    block = {"expression": "x.tsv", "label": {"field": "class", "classes": ["class0", "class1"]}}
    usual = {
        "datasets": {name: block | (specs or {}).get(name, {}) for name in shifts},
        "methods": list(dict.fromkeys(method for own in shifts.values() for method in own)),
        "cv": {"repeats": 1},
    }
    experiment = Experiment(Config.of(usual | config))
    rng, benchmarks, designs, checks = np.random.default_rng(0), [], {}, {}
    for seed, (name, own) in enumerate(shifts.items()):
        dataset = dataset_of(name, *study(seed, (per_class,) * 2, 30, shift=0 if name in noise else 2.5))
        dataset.record |= {"files": [], "samples_read": 2 * per_class, "features_read": 30}
        dataset.record["grouping"] = {"found": True, "fields": [], "n_unnamed": 0}
        designs[name] = draw_design(dataset, experiment.config.cv)
        checks[name] = check_data(dataset, designs[name], experiment.config.cv, [])
        benchmarks += [_made_up(dataset, designs[name], *item, rng) for item in own.items()]
    links = [(a, "s", b, "s", 1.0, "correlation") for a, b in shared]
    shuffles = range(experiment.config.shuffled_labels.shuffles)
    nulls = [
        pd.DataFrame({"dataset": b.dataset, "method": b.method, "shuffle": shuffles, "auc": null_auc})
        for b in (benchmarks if null_auc else [])
    ]
    return summarise(
        experiment,
        benchmarks,
        designs,
        checks,
        shared=pd.DataFrame(links, columns=find_shared_samples([]).columns),
        shuffled=nulls,
        **dict.fromkeys(("curves", "panels", "gene_lists", "gene_tests", "cross_study", "applied"), ()),
        sources_alone=(),
        ranked_terms={},
        comparators={},
        provenance={"code": "", "versions": {}, "inputs": {}, "earlier": {}},
    )
