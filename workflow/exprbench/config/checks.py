"""Config faults that the schema cannot see, caught before any job starts."""

from collections import Counter
from collections.abc import Collection, Iterable

from exprbench.config.experiment import Experiment
from exprbench.config.methods import check_parameters, check_steps
from exprbench.data.settings import check_dataset
from exprbench.errors import InputError, suggest


def _known(place: str, names: Iterable[str], choices: Collection[str], kind: str) -> None:
    for name in names:
        if name not in choices:
            raise InputError(f"{place}: '{name}' is not {kind}. {suggest(name, choices)}")


def _distinct(place: str, names: Iterable[str], fix: str) -> None:
    """Names become paths, and some file systems ignore case."""
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise InputError(f"{place}: '{name}' is there {count} times, ignoring case. {fix}")


def check_experiment(experiment: Experiment) -> None:
    config = experiment.config
    _distinct("datasets", experiment.datasets, "Rename one.")
    _distinct("family", experiment.families, "Spell it the same way in each dataset.")
    _distinct("methods", (variant.id for variant, _ in experiment.listed), "Give each its own `id`.")
    for name in experiment.datasets:
        check_dataset(name, experiment.data_spec(name))
    if not experiment.targets:
        raise InputError("datasets: none has a `label`, so there is nothing to classify.")
    _known("targets", experiment.targets, experiment.labelled, "a labelled dataset")
    for variant, only in experiment.listed:
        _known(f"methods: {variant.id}: targets", only or [], experiment.targets, "a target")
        _known(f"methods: {variant.id}: unlabelled: from", variant.borrows, experiment.datasets, "a dataset")
        check_steps(variant)
        check_parameters(variant)
        _known(
            f"methods: {variant.id}: dataset_params", variant.dataset_params, experiment.datasets, "a dataset"
        )
        for name in variant.dataset_params:
            check_parameters(variant.on(name))
    for block in config["methods"]:
        if isinstance(block, dict) and "published_params" in block and block.get("protocol") != "both":
            raise InputError(f"methods: {block['method']}: `published_params` goes with `protocol: both`.")
    _distinct("unidentified", [*experiment.datasets, *config["unidentified"]], "Remove it from one list.")
    stand_ins = config["stand_ins"]
    _known(
        "stand_ins",
        stand_ins,
        [name for name, spec in experiment.datasets.items() if spec["optional"]],
        "an optional dataset",
    )
    _known("stand_ins", stand_ins.values(), experiment.datasets.keys() - stand_ins.keys(), "another dataset")
    _distinct("stand_ins", stand_ins.values(), "A dataset can stand in for one other.")
    for pair in config["transfer_counts"]:
        _known("transfer_counts", pair, experiment.methods, "a listed method")
    for picture in config["heat_maps"]:
        _known("heat_maps: dataset", [picture["dataset"]], experiment.targets, "a target")
        methods = [method for dataset, method in experiment.runs if dataset == picture["dataset"]]
        _known("heat_maps: method", [picture["method"]], methods, f"run on {picture['dataset']}")
    for pair in config.get("comparisons", []):
        _known("comparisons", pair, experiment.methods, "a listed method")
    _distinct(
        "comparisons", (" and ".join(sorted(pair)) for pair in experiment.comparisons), "List a pair once."
    )
    if "cross_study" in config["analyses"] and not any(map(experiment.sources, experiment.targets)):
        raise InputError("analyses: cross_study needs two labelled datasets with the same `family`.")
    for job in config["apply"]:
        _known("apply: train", [job["train"]], experiment.labelled, "a labelled dataset")
        _known("apply: to", [job["to"]], experiment.datasets.keys() - {job["train"]}, "another dataset")
        _known("apply: methods", job.get("methods", []), experiment.methods, "a listed method")
    _distinct("apply", (f"{job['train']} to {job['to']}" for job in config["apply"]), "List a pair once.")
