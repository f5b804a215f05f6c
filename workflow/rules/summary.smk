report: "../report/workflow.rst"


rule check_data:
    """Test one dataset for a signal, and look for batches."""
    input:
        inputs("check_data"),
    output:
        **outputs("check_data", "dataset"),
    log:
        f"{OUT}/logs/check_data/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.05),
    params:
        **params("check_data"),
    script:
        RUN_JOB


rule summarise:
    """Write every table, the verdict and the record of the run."""
    input:
        inputs("summarise"),
    output:
        **outputs("summarise")
        | {
            "verdict": report(f"{OUT}/verdict.txt", caption="../report/verdict.rst", category="Answer"),
            "provenance": report(
                f"{OUT}/provenance.json", caption="../report/provenance.rst", category="Answer"
            ),
        },
    log:
        f"{OUT}/logs/summarise.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(4, base=2000),
        runtime=minutes(0.02),
    params:
        **params("summarise"),
    script:
        RUN_JOB


rule write_report:
    """Draw the page and its figures."""
    input:
        inputs("write_report"),
    output:
        **outputs("write_report"),
        page=report(f"{OUT}/report.html", caption="../report/page.rst", category="Answer"),
        figures=report(
            directory(f"{OUT}/figures"),
            patterns=["{figure}.svg"],
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
    log:
        f"{OUT}/logs/write_report.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6, base=2000),
        runtime=minutes(0.02, base=15),
    params:
        **params("write_report"),
    script:
        RUN_JOB
