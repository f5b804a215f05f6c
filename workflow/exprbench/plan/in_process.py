"""Run a plan's jobs here, with results passed on in memory. This is how `exprbench.run` runs them."""

import warnings
from collections import Counter
from collections.abc import Mapping
from graphlib import TopologicalSorter

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from exprbench.plan.job import Done, Job, JobId
from exprbench.plan.plan import Plan

_AS_SUPPLIED = ("read_shared_matrix", "load_dataset")


def _run_on_one_thread(job: Job, earlier: Mapping[JobId, Done]) -> Done:
    with threadpool_limits(1):  # as under Snakemake; more threads would change the last digits
        return job.run(earlier)


def run_jobs(
    plan: Plan, goal: JobId, given: Mapping[JobId, Done], n_jobs: int | None, progress: bool
) -> dict[JobId, Done]:
    """Run all that the `goal` needs, except the jobs whose results are `given`, and then the goal."""
    needs, pending = {}, [goal]
    while pending:
        if (job_id := pending.pop()) not in needs and job_id not in given:
            needs[job_id] = plan.job(job_id).needs
            pending += needs[job_id]
    order = TopologicalSorter({job_id: set(before) - set(given) for job_id, before in needs.items()})
    order.prepare()
    done, readers = dict(given), Counter(need for before in needs.values() for need in before)
    bar = tqdm(total=len(needs), desc="exprbench", unit="job", disable=not progress, leave=False)
    with Parallel(n_jobs, return_as="generator") as parallel, bar, warnings.catch_warnings():
        # joblib replaces a process that has grown by 300 MB, as imports alone can make it. No job is lost.
        warnings.filterwarnings("ignore", "A worker stopped while")
        while ready := order.get_ready():
            calls = [
                delayed(_run_on_one_thread)(plan.job(job_id), {need: done[need] for need in needs[job_id]})
                for job_id in ready
            ]
            for job_id, result in zip(ready, parallel(calls), strict=True):
                done[job_id] = result
                order.done(job_id)
                bar.update()
            readers.subtract(need for job_id in ready for need in needs[job_id])
            for need in [need for need in done if need.rule in _AS_SUPPLIED and not readers[need]]:
                del done[need]  # the values as supplied are as large as the dataset
    return done
