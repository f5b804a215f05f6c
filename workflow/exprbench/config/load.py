"""The one call that the Snakefile makes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from exprbench.config.checks import check_experiment
from exprbench.config.experiment import Experiment
from exprbench.config.schema import refuse_repeated_keys
from exprbench.errors import InputError


def load_experiment(
    config: Mapping[str, Any], files: Sequence[str | Path] = (), check: bool = True
) -> Experiment:
    """Return the experiment, or raise InputError naming the config `files` and the fault."""
    try:
        for file in files if check else ():
            refuse_repeated_keys(Path(file))
        experiment = Experiment(config)
        if check:
            check_experiment(experiment)
    except InputError as error:
        raise InputError(f"{', '.join(map(str, files)) or 'The config'} has a fault:\n  {error}") from None
    return experiment
