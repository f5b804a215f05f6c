from exprbench.plan.stored_jobs import input_faults
from exprbench.plan.warm_start import start_server


def forget_fetch():
    """Snakemake cannot see that `attempt` changed without its metadata, or under `--rerun-triggers mtime`."""
    Path(result_path(OUT, FETCH)).unlink(missing_ok=True)


onstart:
    if workflow.local_exec:
        start_server()


onsuccess:
    forget_fetch()
    print(closing_words(), file=sys.stderr)


onerror:
    forget_fetch()
    # Again at the end, as Snakemake's own lines bury them, and a cluster's jobs cannot reach the terminal.
    for fault in input_faults(
        log for log in Path(OUT).glob("logs/**/*.log") if log.stat().st_mtime >= STARTED
    ):
        print(fault, file=sys.stderr)
    if Path(f"{OUT}/report.html").exists():
        print(
            f"exprbench: this run failed, so {OUT}/report.html is from an earlier one.", file=sys.stderr
        )
