TABLES = [
    "auc",
    "significance",
    "within_dataset",
    "summary",
    "fold_auc",
    "predictions",
    "timings",
    "models",
    "rules",
    "weights",
    "source_weights",
    "gene_frequency",
    "modules",
]


rule write_folds:
    """Draw the folds that every method shares. Groups and duplicate samples stay together."""
    input:
        dataset=rules.normalise.output.dataset,
    output:
        samples=f"{OUT}/folds/{{dataset}}/samples.tsv",
        folds=f"{OUT}/folds/{{dataset}}/folds.tsv",
        duplicates=f"{OUT}/folds/{{dataset}}/duplicates.tsv",
    log:
        f"{OUT}/logs/write_folds/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(4),
        runtime=minutes(0.02, base=5),
    params:
        cv={key: value for key, value in CV.items() if key != "train_per_class"},
        code=fingerprint("exprbench.evaluation.design", "exprbench.data.duplicates"),
    script:
        f"{SCRIPTS}/write_folds.py"


rule match_family_samples:
    """Find the samples that a target shares with its sources, so that they leave the sources."""
    input:
        datasets=family_datasets,
    output:
        shared=f"{OUT}/families/{{family}}/shared_samples.tsv",
    log:
        f"{OUT}/logs/match_family_samples/{{family}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(4),
        runtime=minutes(0.02),
    params:
        code=fingerprint("exprbench.evaluation.sources"),
    script:
        f"{SCRIPTS}/match_samples.py"


use rule match_family_samples as match_samples with:
    input:
        datasets=normalised(experiment.used),
    output:
        shared=f"{OUT}/tables/shared_samples.tsv",
    log:
        f"{OUT}/logs/match_samples.log",


rule fit_source_rules:
    """Learn each source's rule model once for each set of rule parameters."""
    input:
        datasets=family_datasets,
        shared=rules.match_family_samples.output.shared,
    output:
        rules=f"{OUT}/families/{{family}}/source_rules/{{settings}}.json",
    log:
        f"{OUT}/logs/fit_source_rules/{{family}}/{{settings}}.log",
    priority: 1
    conda:
        CONDA
    resources:
        mem_mb=memory(5),
        runtime=minutes(0.05),
    params:
        settings=lambda wildcards: experiment.settings(wildcards.settings, "source_rules"),
        code=fingerprint("exprbench.evaluation.source_rules"),
    script:
        f"{SCRIPTS}/fit_source_rules.py"


rule cross_validate:
    """Cross-validate one method on one target, and refit it on all samples for reading."""
    input:
        unpack(task_files),
        folds=rules.write_folds.output.folds,
    output:
        result=f"{OUT}/cv/{{dataset}}/{{method}}.json",
    log:
        f"{OUT}/logs/cross_validate/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(fits_per_run(CV)),
    params:
        variant=variant_of,
        seed=CV["seed"],
        code=code_of("exprbench.evaluation.inputs", "exprbench.evaluation.benchmark"),
    script:
        f"{SCRIPTS}/cross_validate.py"


rule aggregate:
    """Write the AUC tables, the tests between methods, and the models as text."""
    input:
        results=for_runs(rules.cross_validate.output.result, experiment.runs),
        datasets=normalised(experiment.targets),
        # As plain text: one link to a rule makes Snakemake plan this job in quadratic time.
        shared=f"{OUT}/tables/shared_samples.tsv",
        modules=[
            rules.build_modules.output.modules.format(dataset=dataset, settings=settings)
            for dataset, _, settings in experiment.module_runs
        ],
    output:
        **{table: f"{OUT}/tables/{table}.tsv" for table in TABLES},
    log:
        f"{OUT}/logs/aggregate.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(1, base=2000),
        runtime=minutes(0.005),
    params:
        runs=experiment.runs,
        module_runs=experiment.module_runs,
        protocols={method: variant.protocol for method, variant in experiment.methods.items()},
        pairs=experiment.comparisons,
        scheme=CV["scheme"],
        prefiltered=[name for name in experiment.targets if experiment.datasets[name]["prefiltered"]],
        code=fingerprint("exprbench.evaluation.aggregate", "exprbench.evaluation.model_tables"),
    script:
        f"{SCRIPTS}/aggregate.py"
