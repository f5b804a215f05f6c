import gc
import os
import sys
from pathlib import Path

from snakemake_interface_executor_plugins.settings import ExecMode

from exprbench.config.fingerprint import fingerprint, input_stamp
from exprbench.config.load import load_experiment
from exprbench.config.numba_cache import private_numba_cache
from exprbench.config.resources import fits_per_run, fitting_minutes, memory, minutes
from exprbench.data.locations import local_path
from exprbench.data.settings import input_files
from exprbench.errors import InputError
from exprbench.paths import ROOT

# Planning thousands of jobs makes millions of lasting objects, which Python would search over and over.
gc.set_threshold(100_000)

# Jobs on a cluster parse this file again; the run that submitted them has checked the config.
IS_MAIN_PROCESS = workflow.exec_mode == ExecMode.DEFAULT
IS_DRY_RUN = workflow.output_settings.dryrun

# A user's config stands alone. Snakemake would merge it into the example.
if "datasets" not in config and not workflow.config_settings.configfiles:

    configfile: "config/config.yaml" if Path("config/config.yaml").exists() else ROOT / "config/config.yaml"


try:
    experiment = load_experiment(config, workflow.configfiles, check=IS_MAIN_PROCESS, fetch=not IS_DRY_RUN)
except InputError as error:
    sys.exit(f"exprbench: {error}")

os.environ.update(private_numba_cache(on_cluster=not IS_MAIN_PROCESS))

OUT = f"results/{experiment.name}"
SCRIPTS = ROOT / "scripts"
CONDA = str(ROOT / "envs/environment.yaml")
GO_FILES = experiment.go_paths
CV = experiment.config["cv"]


wildcard_constraints:
    dataset="[^/]+",
    cohort="[^/]+",
    family="[^/]+",
    method="[^/]+",
    settings="[^/]+",


def dataset_files(wildcards):
    return sorted({local_path(ref) for ref in input_files(experiment.data_spec(wildcards.dataset)).values()})


def normalised(datasets):
    return [str.format(rules.normalise.output.dataset, dataset=dataset) for dataset in datasets]


def family_datasets(wildcards):
    return normalised(experiment.families[wildcards.family])


def source_rules_file(dataset, settings):
    return rules.fit_source_rules.output.rules.format(family=experiment.family(dataset), settings=settings)


def gene_set_files():
    return {"gmt": GO_FILES["gmt"]} if "gmt" in GO_FILES else GO_FILES


def task_files(wildcards):
    """The files that a method's registry entry asks for."""
    dataset, method = wildcards.dataset, wildcards.method
    needs, sources = experiment.methods[method].inputs, experiment.sources(dataset)
    files = {
        "dataset": normalised([dataset])[0],
        "samples": rules.write_folds.output.samples.format(dataset=dataset),
    }
    if lenders := experiment.methods[method].borrows:
        files["lenders"] = normalised(lenders)
    if "gene_sets" in needs:
        files |= gene_set_files()
    if "sources" in needs and sources:
        files["sources"] = normalised(sources)
        files["shared"] = rules.match_family_samples.output.shared.format(family=experiment.family(dataset))
    if "source_rules" in needs and sources:
        files["source_rules"] = source_rules_file(dataset, experiment.settings_id(method, "source_rules"))
    if "modules" in needs and "gmt" in GO_FILES:
        files |= gene_set_files()
    elif "modules" in needs and sources:
        settings = experiment.settings_id(method, "modules")
        files["modules"] = rules.build_modules.output.modules.format(dataset=dataset, settings=settings)
    return files


def other_cohort_files(wildcards):
    """As `task_files`, but with the sources as they are: the job must first take the cohort out of them."""
    files = task_files(wildcards)
    files = {
        name: files[name] for name in files if name not in ("sources", "shared", "source_rules", "modules")
    }
    needs = experiment.methods[wildcards.method].inputs
    if {"sources", "source_rules"} & set(needs):
        files["others"] = normalised(experiment.sources(wildcards.dataset))
    return files | (gene_set_files() if "modules" in needs else {})


def for_runs(pattern, runs):
    return [pattern.format(dataset=dataset, method=method) for dataset, method in runs]


def variant_of(wildcards):
    return experiment.methods[wildcards.method].on(wildcards.dataset).to_dict()


def code_of(*modules):
    """The fingerprint of these modules, and of the job's own method."""
    return lambda wildcards: fingerprint(*modules, experiment.methods[wildcards.method].entry.module)


def fitting_time(fits):
    return fitting_minutes(lambda method: experiment.methods[method].entry.cost, fits)


def closing_words():
    """The verdict and the report's path, if this run asked for them, and any results that it did not refresh."""
    current = {path for job in workflow.dag.jobs for path in job.output}
    if f"{OUT}/verdict.txt" not in current:
        return ""
    lines = [Path(OUT, "verdict.txt").read_text(encoding="utf-8")]
    found = [*Path(OUT).glob("tables/*.tsv"), *Path(OUT).glob("kdvs/*/terms.tsv")]
    if left_over := sorted(str(path) for path in found if str(path) not in current):
        lines.append(f"Left over from an earlier config, and not in the report: {', '.join(left_over)}")
    return "\n".join(["", *lines, f"Report: {Path(OUT, 'report.html').resolve()}", ""])
