"""Simulated runs for the report's tests: made-up scores, put through the real aggregation."""

import numpy as np
import pandas as pd
from exprbench.evaluation.aggregate import aggregate
from exprbench.evaluation.model_tables import model_tables, module_table
from exprbench.evaluation.result import PREDICTION_COLUMNS, Result
from exprbench.report.run import Run

from exprbench.analyses.shuffled_labels import permutation_table
from exprbench.config.experiment import Experiment
from exprbench.data.dataset import Dataset
from exprbench.evaluation.design import write_splits
from exprbench.evaluation.sources import SHARED_COLUMNS
from exprbench.evaluation.splits import SINGLES, make_splits
from exprbench.tables import write_table
from synthetic import study


def write_dataset(folder, name, seed, classes, per_class, batch, n_genes, genes):
    X, y = study(seed, (per_class,) * len(classes), n_genes, genes=genes)
    samples = pd.DataFrame({"label": np.array(classes)[y], "batch": batch(y) if batch else None}, X.index)
    spread = np.percentile(X, [5, 25, 50, 75, 95], axis=1).T.tolist()
    record = {
        "files": [{"role": "expression", "source": f"{name}.tsv", "sha256": f"{seed:064x}"}],
        "class_counts": dict.fromkeys(classes, per_class),
        "quantiles": {"before": spread, "after": spread},
        "values": "log",
        "steps": ["Detected the values as: log."],
        **dict.fromkeys(("samples_read", "samples"), len(y)),
        **dict.fromkeys(("features_read", "probes", "genes"), n_genes),
        **dict.fromkeys(("unlabelled", "imputed_cells", "logged", "quantile_normalised"), 0),
        **{key: [] for key in ("notes", "removed")},
    }
    features = pd.DataFrame({"symbol": X.columns}, X.columns)
    parts = {"samples": samples, "features": features, "probes": X, "genes": X, "record": record}
    return Dataset.write(folder / "datasets" / name / "normalised", name=name, classes=classes, **parts), y


def _model(positive, gene):
    condition = {"feature": gene, "low": 7.25, "high": np.inf, "level": "", "knots": []}
    origin = {"source": "elsewhere", "source_gene": "TP53", "module": "FM1"}
    rule = {"conditions": [condition], "label": 1, "certainty": 0.9, "origins": [origin], "class": positive}
    rule |= {"covered": 10, "correct": 9, "class_size": 12, "p_fisher": 0.002}
    empty = {key: {} for key in ("source_weights", "settings", "terms")}
    linear = {"weights": {gene: 0.5}, "intercept": 0}
    return {"positive": positive, "part": "", "n_features": 1, "rules": [rule], **linear, **empty}


def _result(dataset, y, splits, method, shift, rng):
    """Scores are noise plus `shift` in the positive class, and each fold has an offset of its own."""
    if isinstance(shift, str):
        return Result(dataset.name, method, status=shift)
    classes, samples, rows = dataset.classes, dataset.samples.index, []
    positives = range(1, 2) if len(classes) == 2 else range(len(classes))
    for positive in positives:
        scores = rng.normal(size=len(y)) + shift * (y == positive)
        for repeat, fold, test in splits:
            offset = 0 if repeat == SINGLES else rng.normal(scale=10)
            for at in test:
                called = classes[positive if scores[at] > shift / 2 else positive - 1]
                about = (repeat, fold, samples[at], classes[y[at]], classes[positive])
                rows.append((*about, scores[at] + offset, called, False, "", len(y) - len(test)))
    gene = dataset.features.index[0]
    figures = {"cpu_seconds": rng.uniform(0.1, 9), "n_features": rng.uniform(1, 15), "n_rules": 1}
    return Result(
        dataset.name,
        method,
        predictions=pd.DataFrame(rows, columns=PREDICTION_COLUMNS),
        frequency={gene: 0.8},
        models=[_model(classes[positive], gene) for positive in positives],
        **figures,
    )


def simulated_run(
    folder,
    shifts,
    *,
    specs=None,
    classes=("low", "high"),
    per_class=20,
    batch=None,
    shared=(),
    genes=None,
    n_genes=30,
    **config,
):
    """`shifts` is {dataset: {method: a class difference in standard deviations, or a status}}."""
    label = {"field": "class", "classes": list(classes)}
    if len(classes) == 2:
        label = {"field": "class", "negative": classes[0], "positive": classes[1]}
    spec = {"expression": "x.tsv", "samples": "s.tsv", "label": label}
    experiment = Experiment(
        {
            "datasets": {name: spec | (specs or {}).get(name, {}) for name in shifts},
            "methods": list(dict.fromkeys(method for own in shifts.values() for method in own)),
            "cv": {"repeats": 1},
            **config,
        }
    )
    rng, results, datasets = np.random.default_rng(0), [], {}
    for seed, (name, own) in enumerate(shifts.items()):
        datasets[name], y = write_dataset(folder, name, seed, list(classes), per_class, batch, n_genes, genes)
        splits = make_splits(y, np.arange(len(y)), experiment.config["cv"])
        (folds := folder / "folds" / name).mkdir(parents=True)
        write_splits(splits, datasets[name].samples.index, folds / "folds.tsv")
        write_table(pd.DataFrame(columns=["sample", "other", "correlation"]), folds / "duplicates.tsv")
        singles = [split for split in splits if split.repeat == SINGLES]
        for method, shift in own.items():
            pooled = singles and experiment.methods[method].protocol == "published"
            results.append(_result(datasets[name], y, singles if pooled else splits, method, shift, rng))
    links = pd.DataFrame([(a, "s", b, "s", 1.0, "correlation") for a, b in shared], columns=SHARED_COLUMNS)
    tables = aggregate(
        results,
        protocols={method: variant.protocol for method, variant in experiment.methods.items()},
        pairs=experiment.comparisons,
        scheme=experiment.config["cv"]["scheme"],
        prefiltered=[name for name in shifts if experiment.datasets[name]["prefiltered"]],
        shared=links,
    )
    tables |= model_tables(results, datasets) | {
        "modules": module_table({}, datasets),
        "shared_samples": links,
    }
    (folder / "tables").mkdir()
    run = Run(folder, experiment)
    for name, table in tables.items():
        run.write(name, table)
    return run


def add_shuffles(run, null_auc, shuffles=20):
    """Give the run a shuffled-label analysis, in which every AUC is near `null_auc`."""
    nulls = run.table("auc")[["dataset", "method"]].merge(pd.DataFrame({"shuffle": range(shuffles)}), "cross")
    nulls["auc"] = null_auc + np.random.default_rng(0).uniform(0, 0.01, len(nulls))
    run.write("shuffled_aucs", nulls)
    run.write("shuffled_labels", permutation_table(nulls, run.table("auc")))
    run.config["analyses"] = [*run.config["analyses"], "shuffled_labels"]
    run.config["shuffled_labels"]["shuffles"] = shuffles


def add_other_analyses(run):
    """Add a learning curve, and results on the last dataset as another study and as a new cohort."""
    *_, cohort = run.targets
    figures = run.table("auc")[
        ["dataset", "method", "auc", "ci_low", "ci_high", "status", "accuracy", "optimistic"]
    ]
    run.write("learning_curve", figures.merge(pd.DataFrame({"train_per_class": [3, 5, 10]}), "cross"))
    facts = {"majority_accuracy": 0.5, "n_scored": 2, "n_shared_samples": 1, "n_genes": 30}
    summary = figures[figures["dataset"] != cohort].rename(columns={"dataset": "train"})
    summary = summary.assign(dataset=cohort, normalisation="sample", note="", **facts)
    run.write("cross_study", summary)
    summary = run.write("applied_summary", summary[summary["train"] == run.targets[0]])
    high = run.dataset(cohort).classes[-1]
    rows = [("called", 1.5, high, high, "ok"), ("ranked", -0.25, "", high, "rank only")]
    rows.append(("seen", np.nan, "", "", "also in training"))
    scores = pd.DataFrame(rows, columns=["sample", "score", "predicted", "positive", "status"])
    run.write("applied", summary[["train", "dataset", "method", "optimistic"]].merge(scores, "cross"))
    run.config["analyses"] = [*run.config["analyses"], "learning_curve", "cross_study"]
    run.config["apply"] = [{"train": run.targets[0], "to": cohort}]
