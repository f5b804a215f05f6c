"""Clocks, fresh processes and printed tables."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_REPEATS = 7
_PATIENCE = 1.5  # CPU seconds, after which work is not repeated
_LIBRARIES = ["numba", "pandas", "pyarrow.parquet", "scipy.stats", "sklearn.cluster", "sklearn.svm"]


def once(work: Callable[[], T]) -> tuple[float, T]:
    """Return the CPU seconds of one call, and its result."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def fastest(work: Callable[[], T]) -> tuple[float, T]:
    """Return the least CPU seconds of several calls, or of one if it is slow, and the result."""
    times: list[float] = []
    while True:
        seconds, result = once(work)
        times.append(seconds)
        if len(times) == _MOST_REPEATS or sum(times) > _PATIENCE:
            return min(times), result
        del result


def _with_memory(job: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    return job(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def isolated(job: Callable[..., T], *arguments: Any, warm: bool = True) -> tuple[T, float]:
    """Run a job in a new process; return its result and peak megabytes. A `warm` one has the libraries."""
    multiprocessing.set_forkserver_preload(_LIBRARIES)
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver" if warm else "spawn")) as pool:
        return pool.submit(_with_memory, job, *arguments).result()


@contextmanager
def workspace(keep: Path | None) -> Iterator[Path]:
    """Yield the folder to keep, or a temporary one."""
    with TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def print_row(*cells: str | float) -> None:
    """Print a row of a Markdown table, with numbers to two significant digits."""
    texts = (cell if isinstance(cell, str) else f"{float(f'{cell:.2g}'):g}" for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles), flush=True)
