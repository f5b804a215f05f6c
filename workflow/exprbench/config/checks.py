"""Config faults that the schema cannot see, caught before any job starts."""

from collections import Counter
from collections.abc import Collection, Iterable

from exprbench.config.experiment import Experiment
from exprbench.config.methods import check_parameters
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
        check_parameters(variant)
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
    _distinct("apply", (f"{job['train']} to {job['to']}" for job in config["apply"]), "List a pair once.")
