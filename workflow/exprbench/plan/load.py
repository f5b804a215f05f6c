"""From a config, as YAML or Python gives it, to a checked experiment."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exprbench.config.catalogue import catalogue_datasets
from exprbench.config.experiment import Config
from exprbench.config.published import locate, read_claims
from exprbench.config.yaml_file import read_config
from exprbench.errors import InputError
from exprbench.evaluation.experiment import Experiment
from exprbench.paths import find_modules_here
from exprbench.plan.checks import check_experiment


@contextmanager
def _blaming(files: Sequence[str | Path]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{', '.join(map(str, files)) or 'The config'} has a fault:\n  {error}") from None


def read_configs(files: Sequence[str | Path]) -> list[Any]:
    """Call this before Snakemake reads the files, as it would write out nested aliases without a limit."""
    with _blaming(files):
        return [read_config(Path(file)) for file in files]


def _with_catalogue(config: Config) -> Config:
    """Add the catalogue's studies. A block with a study's name replaces its recipe."""
    studies = catalogue_datasets(config.catalogue)
    if not studies:
        return config
    own = [name for name in Experiment(config).labelled if name not in studies]
    added = {name: recipe for name, recipe in studies.items() if name not in config.datasets}
    return config.replace(datasets=config.datasets | added, targets=config.targets or own or None)


def _check_catalogue_is_used(experiment: Experiment) -> None:
    """Or a forgotten `family` would quietly leave the targets without their sources."""
    studies = catalogue_datasets(experiment.config.catalogue)
    if studies and studies.keys().isdisjoint(experiment.used):
        families = list(dict.fromkeys(str(recipe.family) for recipe in studies.values()))
        raise InputError(
            "catalogue: no target belongs to one of its families, so no study would be used. List some "
            f"in `targets`, or give '{experiment.targets[0]}' the right `family`: {', '.join(families)}."
        )


def load_experiment(
    config: Mapping[str, Any] | None, files: Sequence[str | Path] = (), check: bool = True
) -> Experiment:
    """Return the experiment, or raise InputError naming the config `files` and the fault.

    With no `config`, it is what the one file holds.
    """
    find_modules_here()
    written = read_configs(files) if check else []
    with _blaming(files):
        settings = _with_catalogue(Config.of(written[0] if config is None else config))
        claims = read_claims(locate(settings.published_figures, files)) if settings.published_figures else []
        experiment = Experiment(settings, tuple(claims))
        if check:
            check_experiment(experiment)
            _check_catalogue_is_used(experiment)
    return experiment
