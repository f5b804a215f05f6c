"""Run one job in a process of its own, with results passed on as files. This is how Snakemake runs them."""

import logging
import pickle
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from exprbench.errors import InputError
from exprbench.paths import find_modules_here
from exprbench.plan.job import Done, Job, JobId
from exprbench.plan.outputs import write_user_files

_FAULT = "\nexprbench: "


def result_path(folder: str, job_id: JobId) -> str:
    """Return the working file of a job's result. Only this run's own later jobs read it."""
    return f"{folder}/work/{job_id}.pkl"


def stored_needs(job: Job, folder: str) -> dict[JobId, Done]:
    return {need: pickle.loads(Path(result_path(folder, need)).read_bytes()) for need in job.needs}


class Order(NamedTuple):
    """All that the process is told."""

    job_id: JobId
    job: Job
    folder: str
    user_files: dict[str, str]


def run_stored(order: bytes, log: str) -> None:
    find_modules_here()
    with logged(log):
        job_id, job, folder, user_files = pickle.loads(order)
        done = job.run(stored_needs(job, folder))
        files = {name: Path(folder, path) for name, path in user_files.items()}
        write_user_files(done.result, files)
        if "dataset" in files:  # later jobs read only the parts that they need
            from exprbench.data.dataset import StoredDataset

            notes, done = done.result.record["notes"], done._replace(result=StoredDataset(files["dataset"]))
            for note in notes:
                print(f"exprbench: dataset '{job_id.wildcards[0]}': {note}", file=sys.__stderr__)
        if "model" in files:  # it has its own file now
            done = done._replace(result=replace(done.result, model=files["model"]))
        with Path(result_path(folder, job_id)).open("wb") as file:
            pickle.dump(done, file, protocol=5)


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Send output to the job's log, and show bad input on the terminal without a traceback."""
    terminal = sys.stderr
    with Path(log).open("w", encoding="utf-8") as file, redirect_stdout(file), redirect_stderr(file):
        logging.basicConfig(stream=file, format="%(message)s", force=True)
        logging.getLogger("exprbench").setLevel(logging.INFO)
        try:
            yield
        except InputError as error:
            for stream in (file, terminal):
                print(f"{_FAULT}{error}\n", file=stream)
            sys.exit(1)
        except Exception:
            traceback.print_exc(file=file)
            raise


def input_faults(logs: Iterable[str | Path]) -> list[str]:
    """Return the messages about bad input with which these jobs ended."""
    texts = (Path(log).read_text(encoding="utf-8") for log in sorted(logs))
    return [_FAULT + text.rpartition(_FAULT)[2].rstrip() for text in texts if _FAULT in text]
