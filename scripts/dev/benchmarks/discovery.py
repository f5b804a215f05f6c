"""KDVS discovery on one dataset of a config, each job in a process of its own as in the workflow."""

import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from exprbench.discovery.chunks import FOLDS, score_chunk
from exprbench.discovery.files import COMPARATOR_TABLES, TERM_TABLES, step_settings
from exprbench.discovery.nested import Procedure, cross_validate
from exprbench.discovery.target import Catalogue, Target, load_target

from benchmarks.measure import isolated, print_header, print_row, workspace
from exprbench.config.experiment import Experiment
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


def _with_start_up(job: Callable[..., None], *arguments: Any) -> float:
    job(*arguments)
    return time.process_time()


def run(options: Namespace) -> None:
    experiment = Experiment(yaml.safe_load(options.config.read_bytes()))
    with workspace(options.keep) as folder:

        def measure(title: str, job: Callable[..., None], *arguments: Any) -> tuple[float, float]:
            seconds, megabytes = isolated(_with_start_up, job, experiment, folder, *arguments, warm=False)
            print_row(title, seconds, megabytes)
            return seconds, megabytes

        isolated(prepare, experiment, folder, options.dataset)
        print_header("Step", "CPU s", "MB")
        measure("The real labels alone", observed)
        jobs = [
            measure(f"Chunk {chunk}", score, chunk) for chunk in range(experiment.config["kdvs"]["chunks"])
        ]
        jobs += [measure("Tables and clusters", rank), measure("Comparator", comparator)]
        seconds, megabytes = zip(*jobs, strict=True)
        print_row("The whole analysis", sum(seconds), max(megabytes))
