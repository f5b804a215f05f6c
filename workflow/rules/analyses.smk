OPTIMISTIC = {
    "published": [
        method for method, variant in experiment.methods.items() if variant.protocol == "published"
    ],
    "prefiltered": [name for name, spec in experiment.datasets.items() if spec["prefiltered"]],
}


rule shuffle_labels:
    """Cross-validate one method on permuted labels."""
    input:
        unpack(task_files),
    output:
        pieces=f"{OUT}/analyses/shuffled_labels/{{dataset}}/{{method}}.json",
    log:
        f"{OUT}/logs/shuffle_labels/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(fits_per_run(CV) * experiment.config["shuffled_labels"]["shuffles"]),
    params:
        variant=variant_of,
        cv=CV,
        shuffles=experiment.config["shuffled_labels"]["shuffles"],
        code=code_of("exprbench.evaluation.inputs", "exprbench.analyses.shuffled_labels"),
    script:
        f"{SCRIPTS}/shuffle_labels.py"


rule compare_with_shuffles:
    """Give each method, and the best of them, a permutation p."""
    input:
        pieces=for_runs(rules.shuffle_labels.output.pieces, experiment.runs),
        auc=rules.aggregate.output.auc,
    output:
        tests=f"{OUT}/tables/shuffled_labels.tsv",
        nulls=f"{OUT}/tables/shuffled_aucs.tsv",
    log:
        f"{OUT}/logs/compare_with_shuffles.log",
    localrule: True
    conda:
        CONDA
    resources:
        mem_mb=600,
        runtime=10,
    params:
        optimistic=OPTIMISTIC,
        code=fingerprint("exprbench.analyses.shuffled_labels", "exprbench.analyses.collect"),
    script:
        f"{SCRIPTS}/compare_with_shuffles.py"


rule trace_learning_curve:
    """Cross-validate one method with fewer and fewer training samples."""
    input:
        unpack(task_files),
        folds=rules.write_folds.output.folds,
    output:
        pieces=f"{OUT}/analyses/learning_curve/{{dataset}}/{{method}}.json",
    log:
        f"{OUT}/logs/trace_learning_curve/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(fits_per_run(CV) * len(experiment.config["learning_curve"]["sizes"])),
    params:
        variant=variant_of,
        cv=CV,
        sizes=experiment.config["learning_curve"]["sizes"],
        code=code_of("exprbench.evaluation.inputs", "exprbench.analyses.learning_curve"),
    script:
        f"{SCRIPTS}/trace_learning_curve.py"


rule score_family:
    """Fit one method on a whole target, and test it on each other study of the family."""
    input:
        unpack(other_cohort_files),
        cohorts=lambda wildcards: normalised(experiment.sources(wildcards.dataset)),
    output:
        pieces=f"{OUT}/analyses/cross_study/{{dataset}}/{{method}}.json",
    log:
        f"{OUT}/logs/score_family/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8, base=1500),
        runtime=fitting_time(20),
    params:
        variant=variant_of,
        seed=CV["seed"],
        normalisation="auto",
        code=code_of("exprbench.analyses.other_cohort"),
    script:
        f"{SCRIPTS}/score_cohorts.py"


use rule score_family as score_cohort with:
    input:
        unpack(other_cohort_files),
        cohorts=lambda wildcards: normalised([wildcards.cohort]),
    output:
        pieces=f"{OUT}/analyses/apply/{{dataset}}/{{cohort}}/{{method}}.json",
    log:
        f"{OUT}/logs/score_cohort/{{dataset}}/{{cohort}}/{{method}}.log",
    params:
        variant=variant_of,
        seed=CV["seed"],
        normalisation=lambda wildcards: experiment.apply_normalisation(wildcards.dataset, wildcards.cohort),
        code=code_of("exprbench.analyses.other_cohort"),


rule join_learning_curves:
    input:
        pieces=for_runs(rules.trace_learning_curve.output.pieces, experiment.runs),
    output:
        curve=f"{OUT}/tables/learning_curve.tsv",
    log:
        f"{OUT}/logs/join_learning_curves.log",
    localrule: True
    conda:
        CONDA
    resources:
        mem_mb=600,
        runtime=10,
    params:
        optimistic=OPTIMISTIC,
        code=fingerprint("exprbench.analyses.collect"),
    script:
        f"{SCRIPTS}/join_pieces.py"


use rule join_learning_curves as join_cross_study with:
    input:
        pieces=for_runs(
            rules.score_family.output.pieces, [run for run in experiment.runs if experiment.sources(run[0])]
        ),
    output:
        summary=f"{OUT}/tables/cross_study.tsv",
    log:
        f"{OUT}/logs/join_cross_study.log",


use rule join_learning_curves as join_applied with:
    input:
        pieces=[
            rules.score_cohort.output.pieces.format(dataset=dataset, cohort=cohort, method=method)
            for dataset, cohort, method in experiment.applied
        ],
    output:
        scores=f"{OUT}/tables/applied.tsv",
        summary=f"{OUT}/tables/applied_summary.tsv",
    log:
        f"{OUT}/logs/join_applied.log",


ANALYSIS_TABLES = [
    table
    for wanted, tables in [
        ("shuffled_labels" in experiment.config["analyses"], rules.compare_with_shuffles.output),
        ("learning_curve" in experiment.config["analyses"], rules.join_learning_curves.output),
        ("cross_study" in experiment.config["analyses"], rules.join_cross_study.output),
        (experiment.applied, rules.join_applied.output),
    ]
    if wanted
    for table in tables
]
