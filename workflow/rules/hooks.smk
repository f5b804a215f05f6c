from exprbench.config.availability import remove_stale_tables
from exprbench.jobs import input_faults
from exprbench.warm_start import start_server


onstart:
    remove_stale_tables(Path(OUT), experiment)
    for name, reason in experiment.unavailable.items():
        print(f"exprbench: going on without {name}. {reason}", file=sys.stderr)
    if workflow.local_exec:
        start_server()
        # The limit on submissions leaves a timer running for each finished job, and each timer makes
        # Snakemake look at every waiting job again. Local jobs need no such limit.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    print(closing_words(), file=sys.stderr)


onerror:
    # Again at the end, as Snakemake's own lines bury them, and a cluster's jobs cannot reach the terminal.
    for fault in input_faults(log for job in workflow.scheduler.failed for log in job.log):
        print(fault, file=sys.stderr)
    if Path(f"{OUT}/report.html").exists():
        print(
            f"exprbench: this run failed, so {OUT}/report.html is from an earlier one.", file=sys.stderr
        )
