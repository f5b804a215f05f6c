"""Which datasets ask different questions of one matrix, so that it is read once."""

from exprbench.config.dataset import DatasetSettings
from exprbench.data.formats.file import local_files
from exprbench.evaluation.experiment import Experiment

_MATRIX_KEYS = ("geo", "platform", "unpack", "series_table", "sha256", "expression")


def matrix_settings(settings: DatasetSettings) -> DatasetSettings:
    """Return the block with only the keys that affect how its matrix is parsed."""
    keys = [*_MATRIX_KEYS, "annotation"] if settings.geo else [*_MATRIX_KEYS]  # it replaces GEO's own
    if settings.expression and len(local_files(settings.expression)) > 1:
        keys += ["samples", "annotation"]  # they may lie among the samples' files
    return DatasetSettings.model_construct(**{key: getattr(settings, key) for key in keys})


def shared_matrices(experiment: Experiment) -> dict[str, str]:
    """Return, for each dataset that shares its matrix, the first of those that share it."""
    users: dict[str, list[str]] = {}
    for name in sorted(experiment.used):
        users.setdefault(repr(matrix_settings(experiment.datasets[name])), []).append(name)
    return {name: names[0] for names in users.values() if len(names) > 1 for name in names}
