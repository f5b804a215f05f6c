"""The memory and time to ask a scheduler for. Snakemake calls these often, so they read only file sizes."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from exprbench.config.experiment import CVSettings

Resource = Callable[..., int]

_MB_PER_MILLION_VALUES = 8
_SLOW_NODE = 4


def megabytes(paths: Iterable[str]) -> float:
    """Return the size of the files that exist. A dataset's folder counts as its largest matrix."""
    existing = map(Path, filter(os.path.exists, paths))  # while planning, most do not
    files = (path / "probes.parquet" if path.is_dir() else path for path in existing)
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def memory(per_input_mb: float, base: int = 1000) -> Resource:
    """Return megabytes that follow the size of the job's input, and double on each retry."""
    return lambda wildcards, input, attempt: int(
        (base + per_input_mb * megabytes(input)) * 2 ** (attempt - 1)
    )


def minutes(per_input_mb: float, base: int = 10) -> Resource:
    """Return a time limit that follows the size of the job's input, and triples on each retry."""
    return lambda wildcards, input, attempt: int(
        (base + per_input_mb * megabytes(input)) * 3 ** (attempt - 1)
    )


def fits_per_run(cv: CVSettings) -> int:
    """Return about how many fits one cross-validation takes. A retry covers the rare excess."""
    if cv.scheme == "loo":
        return 2 * cv.max_pairs
    return 10 if cv.scheme == "5x2" else cv.folds * (cv.repeats or 2)


def fitting_minutes(cost_of: Callable[[str], float], fits: int) -> Resource:
    """Return a time limit from the target's size, the number of fits, and the method's `Entry.cost`."""

    def limit(wildcards: Any, input: Any, attempt: int) -> int:
        seconds_per_mb = _SLOW_NODE * fits * cost_of(wildcards.method) / _MB_PER_MILLION_VALUES
        target = [path for path in input if path.endswith("/normalised")][:1]  # none before `fetch` has run
        return minutes(seconds_per_mb / 60, base=5 + fits // 20)(wildcards, target, attempt)

    return limit
