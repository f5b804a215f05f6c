"""Time KDVS discovery on one dataset of a config, with that config's `kdvs` settings.

    scripts/in-env python scripts/dev/benchmark_kdvs.py config/config.yaml gse3143_er

Each job runs in a process of its own, as in the workflow, so the figures include start-up.
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml

from exprbench.config.experiment import Experiment
from exprbench.discovery.chunks import FOLDS, score_chunk
from exprbench.discovery.files import COMPARATOR_TABLES, TERM_TABLES, step_settings
from exprbench.discovery.nested import Procedure, cross_validate
from exprbench.discovery.target import Catalogue, Target, load_target
from exprbench.methods.kdvs.sets import ColumnSets
from exprbench.tables import write_table


def prepare(experiment: Experiment, folder: Path, name: str) -> None:
    """Normalise the dataset, and compile the kernels, which happens once per installation."""
    from exprbench.data.duplicates import duplicate_pairs
    from exprbench.data.load import load_dataset
    from exprbench.data.normalise import normalise
    from exprbench.evaluation.design import labelled_samples

    spec = experiment.data_spec(name)
    dataset = normalise(load_dataset(name, spec), folder / "dataset", spec)
    write_table(labelled_samples(dataset.samples, duplicate_pairs(dataset)).reset_index(), folder / "samples")
    target, _ = open_target(experiment, folder)
    _cross_validate(experiment, target, ColumnSets.of([range(min(50, len(target.rows)))]))
    print(f"{target.rows.shape[1]} samples, {len(target.rows)} probes, {len(target.terms)} terms", flush=True)


def open_target(experiment: Experiment, folder: Path) -> tuple[Target, Catalogue]:
    files = {"dataset": folder / "dataset", "samples": folder / "samples", **experiment.go_paths}
    return load_target(files, step_settings(experiment.config, "score"))


def _cross_validate(experiment: Experiment, target: Target, sets: ColumnSets) -> None:
    settings = step_settings(experiment.config, "score")
    procedure = Procedure.of(settings, settings["protocol"])
    for positive in target.positives:
        cross_validate(
            target.rows, target.signs(positive), target.groups, sets, procedure, [settings["seed"], FOLDS]
        )


def observed(experiment: Experiment, folder: Path) -> None:
    target, _ = open_target(experiment, folder)
    _cross_validate(experiment, target, target.sets)


def score(experiment: Experiment, folder: Path, chunk: int) -> None:
    arrays = score_chunk(open_target(experiment, folder)[0], step_settings(experiment.config, "score"), chunk)
    np.savez_compressed(folder / f"{chunk}.npz", **arrays)


def rank(experiment: Experiment, folder: Path) -> None:
    from exprbench.discovery.ranking import rank_terms

    chunks = [np.load(folder / f"{chunk}.npz") for chunk in range(experiment.config["kdvs"]["chunks"])]
    tables = rank_terms(*open_target(experiment, folder), step_settings(experiment.config, "rank"), chunks)
    for name in TERM_TABLES:
        write_table(tables[name], folder / f"{name}.tsv")


def comparator(experiment: Experiment, folder: Path) -> None:
    from exprbench.discovery.comparator import compare

    tables = compare(*open_target(experiment, folder), step_settings(experiment.config, "compare"), folder)
    for name in COMPARATOR_TABLES:
        write_table(tables[name], folder / f"{name}.tsv")


def _measured(job: Callable[..., None], *arguments: Any) -> tuple[float, float]:
    job(*arguments)
    return time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", type=Path)
    parser.add_argument("dataset")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the results")
    options = parser.parse_args()
    experiment = Experiment(yaml.safe_load(options.config.read_bytes()))
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        folder = options.keep or Path(scratch)

        def run(title: str, job: Callable[..., None], *arguments: Any) -> tuple[float, float]:
            seconds, megabytes = pool.submit(_measured, job, experiment, folder, *arguments).result()
            print(f"{title:24}{seconds:8.1f} CPU s{megabytes:7.0f} MB", flush=True)
            return seconds, megabytes

        pool.submit(prepare, experiment, folder, options.dataset).result()
        run("observed labels alone", observed)
        jobs = [run(f"chunk {chunk}", score, chunk) for chunk in range(experiment.config["kdvs"]["chunks"])]
        jobs += [run("tables and clusters", rank), run("comparator", comparator)]
        seconds, megabytes = zip(*jobs, strict=True)
        print(f"{'whole analysis':24}{sum(seconds):8.1f} CPU s{max(megabytes):7.0f} MB")


if __name__ == "__main__":
    main()
