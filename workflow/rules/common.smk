import gc
import os
import pickle
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from snakemake_interface_executor_plugins.settings import ExecMode

from exprbench.data.locations import DOWNLOADS
from exprbench.errors import InputError
from exprbench.paths import ROOT
from exprbench.plan.availability import available, foreseen_missing, needs_fetching
from exprbench.plan.job import Call, Job, JobId
from exprbench.plan.load import load_experiment, read_configs
from exprbench.plan.numba_cache import private_numba_cache
from exprbench.plan.outputs import user_files
from exprbench.plan.plan import Plan
from exprbench.plan.resources import fits_per_run, fitting_minutes, memory, minutes
from exprbench.plan.stored_jobs import Order, result_path

# Planning thousands of jobs makes millions of lasting objects, which Python would search over and over.
gc.set_threshold(100_000)

# Jobs on a cluster parse this file again; the run that submitted them has checked the config.
IS_MAIN_PROCESS = workflow.exec_mode == ExecMode.DEFAULT
IS_DRY_RUN = workflow.output_settings.dryrun
STARTED = time.time()


@contextmanager
def without_traceback():
    try:
        yield
    except InputError as error:
        sys.exit(f"exprbench: {error}")


def default_config():
    path = Path("config/config.yaml") if Path("config/config.yaml").exists() else ROOT / "config/config.yaml"
    with without_traceback():
        read_configs([path])
    return path


# A user's config stands alone. Snakemake would merge it into the example.
if not config.keys() & {"datasets", "catalogue"} and not workflow.config_settings.configfiles:

    configfile: default_config()


with without_traceback():
    experiment = load_experiment(config, workflow.configfiles, check=IS_MAIN_PROCESS)
    MUST_FETCH = needs_fetching(experiment)
    FORESEEN_MISSING = foreseen_missing(experiment) if IS_DRY_RUN else {}

os.environ.update(private_numba_cache(on_cluster=not IS_MAIN_PROCESS))

OUT = f"results/{experiment.name}"
RUN_JOB = str(ROOT / "scripts/run_job.py")
CONDA = str(ROOT / "envs/environment.yaml")
FITS = fits_per_run(experiment.config.cv)
FETCH = JobId("fetch")


wildcard_constraints:
    dataset="[^/]+",
    cohort="[^/]+",
    family="[^/]+",
    method="[^/]+",
    chunk=r"\d+",


@cache
def plan():
    """The jobs of the datasets that can be had. If any file is still to be fetched, that comes first."""
    missing = FORESEEN_MISSING
    if MUST_FETCH and not IS_DRY_RUN:
        if IS_MAIN_PROCESS:
            checkpoints.fetch.get()
        missing = pickle.loads(Path(result_path(OUT, FETCH)).read_bytes()).result
    with without_traceback():
        left = available(experiment, missing)
    for name, reason in left.unavailable.items() if IS_MAIN_PROCESS else ():
        print(f"exprbench: going on without {name}. {reason}", file=sys.stderr)
    return Plan(left)


def job_id(rule, wildcards):
    names = [name for name in ("dataset", "family", "cohort", "method", "chunk") if name in wildcards.keys()]
    return JobId(rule, tuple(wildcards[name] for name in names))


def outputs(rule, *wildcards):
    """The job's working file, and the files that it writes for users."""
    pattern = JobId(rule, tuple(f"{{{name}}}" for name in wildcards))
    files = {name: f"{OUT}/{path}" for name, path in user_files(pattern, experiment.config).items()}
    files = {name: path if Path(path).suffix else directory(path) for name, path in files.items()}
    return {"result": result_path(OUT, pattern)} | files


def inputs(rule):
    """The outputs of the jobs that it needs, and the user's own files. Downloads are no rule's output."""

    def files(wildcards):
        job = plan().job(job_id(rule, wildcards))
        found = [result_path(OUT, need) for need in job.needs]
        for need in job.needs:
            found += [f"{OUT}/{path}" for path in user_files(need, experiment.config).values()]
        return found + [path for path in job.files if not path.startswith(DOWNLOADS)]

    return files


def order_for(job_id, job):
    return pickle.dumps(Order(job_id, job, OUT, user_files(job_id, experiment.config)))


@cache
def stamp(job_id):
    job = plan().job(job_id)
    return job.stamp([stamp(need) for need in job.needs])


def params(rule):
    """Snakemake reruns a job whose `stamp` changes. It does not compare `order`, which takes `input`."""

    def order(wildcards, input):
        return order_for(job_id(rule, wildcards), plan().job(job_id(rule, wildcards)))

    return {"stamp": lambda wildcards: stamp(job_id(rule, wildcards)), "order": order}


def fetch_order(wildcards, resources):
    arguments = {"experiment": experiment, "connections": resources.connections}
    return order_for(FETCH, Job(Call("exprbench.plan.availability.fetch", arguments)))


def by_files_read(resource):
    """Size a dataset's loading by all its files, since downloads are not among the rule's inputs."""
    return lambda wildcards, attempt: resource(
        wildcards, plan().job(job_id("load_dataset", wildcards)).files, attempt
    )


def fitting_time(fits):
    return fitting_minutes(lambda method: experiment.methods[method].entry.cost, fits)


def closing_words():
    """The verdict and the report's path, if this run asked for them, and any results that it did not refresh."""
    current = {path for job in workflow.dag.jobs for path in job.output}
    if f"{OUT}/report.html" not in current:
        return ""
    lines = [Path(OUT, "verdict.txt").read_text(encoding="utf-8")]
    found = [*Path(OUT).glob("tables/*.tsv"), *Path(OUT).glob("kdvs/*/terms.tsv")]
    if left_over := sorted(str(path) for path in found if str(path) not in current):
        lines.append(f"Left over from an earlier run, and not in the report: {', '.join(left_over)}")
    return "\n".join(["", *lines, f"Report: {Path(OUT, 'report.html').resolve()}", ""])
