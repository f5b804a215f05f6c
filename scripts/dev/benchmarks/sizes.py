"""Every stage and method on made-up cohorts, each case in a process of its own.

The workflow first runs on the cohorts with two folds and few methods. Each case then repeats one
job's work through the Python API, on that run's files.
"""

import os
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml
from exprbench.methods.variant import Variant

from benchmarks.cohorts import cohort, write_cohort
from benchmarks.measure import fastest, isolated, once, print_header, print_row, workspace
from benchmarks.whole_runs import snakemake
from exprbench.config.experiment import Experiment
from exprbench.errors import CannotFit
from exprbench.methods.registry import REGISTRY
from exprbench.tables import read_json

Work = Callable[[], object]

_TARGET, _SOURCES = "target", ("source1", "source2")
_LARGEST_SOURCE = 100


def _write_config(folder: Path, kind: str, n_samples: int, n_genes: int) -> None:
    """Name the genes as GO does, as far as its names go. The sources always have a clear signal."""
    from exprbench.ontology.go import GeneOntology

    annotated = sorted(set().union(*GeneOntology.bundled().gene_sets().values()))
    genes = np.random.default_rng(0).permutation(annotated)[:n_genes].tolist()
    genes += [f"NOVEL{number}" for number in range(len(genes), n_genes)]
    datasets = {}
    for seed, name in enumerate((_TARGET, *_SOURCES)):
        design = (kind, n_samples) if name == _TARGET else ("clear", min(n_samples, _LARGEST_SOURCE))
        block = write_cohort(folder / f"{name}.tsv", *cohort(*design, n_genes, seed), genes)
        datasets[name] = block | {"family": "all"}
    config = {"name": "sizes", "datasets": datasets, "targets": [_TARGET], "methods": ["trlfm", "svm"]}
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"cv": {"folds": 2, "repeats": 1}}))


class Finished:
    """A finished run. Each method returns the work of a job, with its imports done."""

    def __init__(self, folder: Path) -> None:
        self.experiment = Experiment(yaml.safe_load((folder / "config.yaml").read_bytes()))
        self.folder, self.results = folder, folder / "results/sizes"
        self.datasets = [self.results / "datasets" / name / "normalised" for name in (_TARGET, *_SOURCES)]
        self.shared = self.results / "tables/shared_samples.tsv"
        self.rules = next(self.results.glob("families/all/source_rules/*.json"))
        self.spec = self.experiment.data_spec(_TARGET)

    def reading(self) -> Work:
        from exprbench.data.load import load_dataset

        return lambda: load_dataset(_TARGET, self.spec)

    def normalising(self) -> Work:
        from exprbench.data.load import load_dataset
        from exprbench.data.normalise import normalise

        study = load_dataset(_TARGET, self.spec)
        return lambda: normalise(study, self.folder / "normalised", self.spec)

    def folds(self) -> Work:
        from exprbench.data.dataset import Dataset
        from exprbench.data.duplicates import duplicate_pairs
        from exprbench.evaluation.design import draw_design

        target = Dataset(self.datasets[0])
        return lambda: draw_design(target, duplicate_pairs(target), self.experiment.config["cv"])

    def source_rules(self) -> Work:
        from exprbench.evaluation.source_rules import family_rules

        from exprbench.data.dataset import Dataset
        from exprbench.evaluation.sources import read_shared

        return lambda: family_rules(list(map(Dataset, self.datasets)), read_shared(self.shared), {})

    def modules(self) -> Work:
        from exprbench.evaluation.target_modules import modules_of

        from exprbench.ontology.go import GeneOntology

        return lambda: modules_of(read_json(self.rules)[_TARGET]["1"], GeneOntology.bundled(), {})

    def aggregation(self) -> Work:
        from exprbench.evaluation.aggregate import aggregate
        from exprbench.evaluation.model_tables import model_tables
        from exprbench.evaluation.result import Result

        from exprbench.data.dataset import Dataset
        from exprbench.evaluation.sources import read_shared

        def work() -> None:
            results = list(map(Result.read, self.results.glob("cv/*/*.json")))
            aggregate(
                results,
                protocols=dict.fromkeys(self.experiment.methods, "honest"),
                pairs=self.experiment.comparisons,
                scheme="kfold",
                prefiltered=[],
                shared=read_shared(self.shared),
            )
            model_tables(results, {_TARGET: Dataset(self.datasets[0])})

        return work

    def report(self) -> Work:
        from exprbench.report.run import Run

        from exprbench.report.page import write_report

        return lambda: write_report(Run(self.results, self.experiment))

    def fit(self, method: str) -> Work:
        """One fold of ten, with the loop's own copies and scaling."""
        from exprbench.evaluation.fitting import answers, fit_variant
        from exprbench.evaluation.inputs import load_task

        from exprbench.stats.folds import stratified_folds

        variant = Variant(method, REGISTRY[method])
        files: dict[str, Any] = {
            "dataset": self.datasets[0],
            "samples": self.results / "folds" / _TARGET / "samples.tsv",
            "shared": self.shared,
            **self.experiment.go_paths,
        }
        side_files = {
            "sources": self.datasets[1:],
            "source_rules": self.rules,
            "modules": next(self.results.glob(f"modules/{_TARGET}/*.json")),
        }
        task = load_task(variant, files | {k: v for k, v in side_files.items() if k in variant.inputs})
        # Repeats take new folds, as some methods remember their last training set.
        folds = cycle(stratified_folds(task.y, None, 10, np.random.default_rng(0)))
        import_module(variant.entry.module)

        def work() -> None:
            train, test = next(folds)
            answers(fit_variant(variant, task, train, 0, test=test), task.X.to_numpy()[test], 2)

        return work


_STAGES = ("reading", "normalising", "folds", "source_rules", "modules", "aggregation", "report")


def _finished(scratch: Path, kind: str, shape: str) -> Path:
    folder = scratch / f"{kind}-{shape}"
    if not (folder / "results/sizes/report.html").exists():
        folder.mkdir(exist_ok=True)
        isolated(_write_config, folder, kind, *map(int, shape.split("x")))
        snakemake(folder, folder / "config.yaml", 1)
    return folder


def _time_case(folder: Path, case: str) -> float | str:
    finished = Finished(folder)
    try:
        return once(getattr(finished, case)())[0] if case in _STAGES else fastest(finished.fit(case))[0]
    except CannotFit as reason:
        return str(reason)


def _time_compiling(folder: Path, method: str, cache: str) -> float:
    from numba.core.config import reload_config

    os.environ["NUMBA_CACHE_DIR"] = cache
    reload_config()
    work = Finished(folder).fit(method)
    return once(work)[0] - once(work)[0]


def run(options: Namespace) -> None:
    with workspace(options.keep) as scratch:
        designs = list(product(options.kinds, options.shapes))
        folders = [_finished(scratch, kind, shape) for kind, shape in designs]
        print_header("Case", *(f"{kind} {shape}: {unit}" for kind, shape in designs for unit in ("s", "MB")))
        for case in options.only or (*_STAGES, *REGISTRY):
            if case in REGISTRY:  # so that no timed fit compiles
                isolated(_time_case, _finished(scratch, "clear", "20x500"), case)
            print_row(case, *(cell for folder in folders for cell in isolated(_time_case, folder, case)))


def run_compile(options: Namespace) -> None:
    with workspace(options.keep) as scratch:
        folder = _finished(scratch, "clear", "100x2000")
        print_header("Method", "CPU s", "Kernels", "Compiled more than once")
        for method in options.only or REGISTRY:
            with TemporaryDirectory() as cache:
                seconds, _ = isolated(_time_compiling, folder, method, cache)
                again = sorted(path.name.partition("-")[0] for path in Path(cache).rglob("*.2.nbc"))
                if count := len(list(Path(cache).rglob("*.nbi"))):
                    print_row(method, seconds, str(count), ", ".join(again))
