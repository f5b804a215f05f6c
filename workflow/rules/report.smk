from exprbench.config.fingerprint import fingerprint_files
from exprbench.config.resources import megabytes
from exprbench.paths import PACKAGE
from exprbench.report.inputs import gene_set_inputs

REPORT_TABLES = ["roc", "transfer_gain", "data_checks", "batches", "pca", "shared_genes"]
REPORT_TABLES += ["unavailable", "published", "transfer_counts"]
REPORT_MODULES = [f"exprbench.report.sections.{path.stem}" for path in PACKAGE.glob("report/sections/*.py")]


report: "../report/workflow.rst"


rule write_report:
    """Write the page, its figures, the verdict and the record of the run."""
    input:
        tables=rules.aggregate.output,
        shared=rules.match_samples.output.shared,
        datasets=normalised(experiment.used),
        folds=expand(rules.write_folds.output, dataset=experiment.targets),
        gene_sets=list(gene_set_inputs(experiment).values()),
        analyses=ANALYSIS_TABLES,
        models=[rules.cross_validate.output.result.format(**item) for item in experiment.config["heat_maps"]],
        discovery=KDVS_OUTPUTS,
    output:
        **{table: f"{OUT}/tables/{table}.tsv" for table in REPORT_TABLES},
        page=report(f"{OUT}/report.html", caption="../report/page.rst", category="Answer"),
        verdict=report(f"{OUT}/verdict.txt", caption="../report/verdict.rst", category="Answer"),
        provenance=report(f"{OUT}/provenance.json", caption="../report/provenance.rst", category="Answer"),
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
        # Datasets are read one at a time.
        mem_mb=lambda wildcards, input, attempt: int(
            (2000 + 4 * max(megabytes([folder]) for folder in input.datasets)) * 2 ** (attempt - 1)
        ),
        runtime=minutes(0.005, base=15),
    params:
        experiment=lambda wildcards: experiment,
        # Snakemake compares only plain values between runs.
        config=lambda wildcards: [
            experiment.config,
            experiment.unavailable,
            list(map(list, experiment.claims)),
        ],
        code=fingerprint(*REPORT_MODULES),
        templates=fingerprint_files(PACKAGE / "report"),
    script:
        f"{SCRIPTS}/write_report.py"
