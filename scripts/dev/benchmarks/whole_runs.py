"""Wall time of the workflow as a user starts it."""

import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

import yaml

from benchmarks.cohorts import cohort, write_cohort
from benchmarks.measure import print_header, print_row, workspace
from exprbench.methods.registry import REGISTRY
from exprbench.paths import ROOT

_FAMILY_SIZE = 5
# Made-up cohorts have no covariates, and no list of genes.
METHODS = [name for name, entry in REGISTRY.items() if entry.level != "covariates" and not entry.fixed_genes]


def snakemake(folder: Path, config: Path, cores: int, *arguments: str) -> float:
    """Run the workflow in a folder, and return the seconds that it took."""
    command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", str(ROOT / "Snakefile")]
    command += ["--directory", str(folder), "--cores", str(cores), "--configfile", str(config.resolve())]
    start = time.perf_counter()
    run = subprocess.run(command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if run.returncode:
        sys.exit(run.stdout)
    return time.perf_counter() - start


def _wide_config(folder: Path, n_datasets: int, n_methods: int) -> Path:
    X, y = cohort("clear", 20, 50)
    genes = [f"G{number}" for number in range(X.shape[1])]
    datasets = {
        f"d{number}": write_cohort(folder / f"d{number}.tsv", X, y, genes)
        | {"family": f"f{number // _FAMILY_SIZE}"}
        for number in range(n_datasets)
    }
    path = folder / "wide.yaml"
    path.write_text(yaml.safe_dump({"datasets": datasets, "methods": METHODS[:n_methods]}))
    return path


def run(options: Namespace) -> None:
    """Each config runs in an empty folder, so the paths in it must be absolute."""
    print_header("Run", f"Wall seconds with --cores {options.cores}")
    with workspace(options.keep) as scratch:
        for number, config in enumerate(options.configs or [ROOT / "config/config.yaml"]):
            for title in (str(config), "The same, with nothing to do"):
                print_row(title, f"{snakemake(scratch / str(number), config, options.cores):.1f}")
        n_datasets, n_methods = map(int, options.dry_run.split("x"))
        config = _wide_config(scratch, n_datasets, n_methods)
        seconds = snakemake(scratch / "dry", config, options.cores, "--dry-run")
        print_row(f"Dry run of {n_datasets} datasets by {n_methods} methods", f"{seconds:.1f}")
