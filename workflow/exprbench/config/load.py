"""The one call that the Snakefile makes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from exprbench.config.availability import Mode, unavailable_datasets
from exprbench.config.checks import check_experiment
from exprbench.config.experiment import Experiment
from exprbench.config.published import check_claims, locate, read_claims
from exprbench.config.schema import refuse_misread_yaml
from exprbench.errors import InputError


def load_experiment(
    config: Mapping[str, Any], files: Sequence[str | Path] = (), check: bool = True, fetch: bool = False
) -> Experiment:
    """Return the experiment, or raise InputError naming the config `files` and the fault.

    With `fetch`, optional datasets are fetched now, to learn which of them the run can have.
    """
    try:
        for file in files if check else ():
            refuse_misread_yaml(Path(file))
        experiment = Experiment(config)
        figures = experiment.config.get("published_figures")
        claims = read_claims(locate(figures, files)) if figures else []
        if check:
            check_experiment(experiment)
            check_claims(
                claims, [*experiment.datasets, *experiment.config["unidentified"]], experiment.methods
            )
    except InputError as error:
        raise InputError(f"{', '.join(map(str, files)) or 'The config'} has a fault:\n  {error}") from None
    mode: Mode = "recall" if not check else "fetch" if fetch else "plan"
    experiment = Experiment(experiment.config, unavailable_datasets(experiment.config, mode))
    experiment.claims = claims
    if not experiment.runs:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in experiment.unavailable.items())
        raise InputError(f"No target is available, so there is nothing to run.{reasons}")
    return experiment
