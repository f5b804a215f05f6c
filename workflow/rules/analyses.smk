rule shuffle_labels:
    """Cross-validate one method on permuted labels."""
    input:
        inputs("shuffle_labels"),
    output:
        **outputs("shuffle_labels", "dataset", "method"),
    log:
        f"{OUT}/logs/shuffle_labels/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(FITS * experiment.config.shuffled_labels.shuffles),
    params:
        **params("shuffle_labels"),
    script:
        RUN_JOB


rule trace_learning_curve:
    """Cross-validate one method with fewer and fewer training samples."""
    input:
        inputs("trace_learning_curve"),
    output:
        **outputs("trace_learning_curve", "dataset", "method"),
    log:
        f"{OUT}/logs/trace_learning_curve/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(FITS * len(experiment.config.learning_curve.sizes)),
    params:
        **params("trace_learning_curve"),
    script:
        RUN_JOB


rule trace_panel_size:
    """Cross-validate one method with more and more genes."""
    input:
        inputs("trace_panel_size"),
    output:
        **outputs("trace_panel_size", "dataset", "method"),
    log:
        f"{OUT}/logs/trace_panel_size/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=fitting_time(FITS * len(experiment.config.panel_size.sizes)),
    params:
        **params("trace_panel_size"),
    script:
        RUN_JOB


rule draw_random_lists:
    """Set a method's fixed genes against random lists of their size."""
    input:
        inputs("draw_random_lists"),
    output:
        **outputs("draw_random_lists", "dataset", "method"),
    log:
        f"{OUT}/logs/draw_random_lists/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8),
        runtime=minutes(0.02, base=20),
    params:
        **params("draw_random_lists"),
    script:
        RUN_JOB


rule compare_genes:
    """Test each gene for a difference between the classes."""
    input:
        inputs("compare_genes"),
    output:
        **outputs("compare_genes", "dataset"),
    log:
        f"{OUT}/logs/compare_genes/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.02),
    params:
        **params("compare_genes"),
    script:
        RUN_JOB


rule score_family:
    """Train one method on a whole target, and test it on each other study of the family."""
    input:
        inputs("score_family"),
    output:
        **outputs("score_family", "dataset", "method"),
    log:
        f"{OUT}/logs/score_family/{{dataset}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8, base=1500),
        runtime=fitting_time(20),
    params:
        **params("score_family"),
    script:
        RUN_JOB


rule score_cohort:
    """Lock one method's model for a cohort under `apply`, and score that cohort with it."""
    input:
        inputs("score_cohort"),
    output:
        **outputs("score_cohort", "dataset", "cohort", "method"),
    log:
        f"{OUT}/logs/score_cohort/{{dataset}}/{{cohort}}/{{method}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(8, base=1500),
        runtime=fitting_time(FITS),
    params:
        **params("score_cohort"),
    script:
        RUN_JOB


rule rank_by_family:
    """Rank one dataset's samples by a family's other studies alone."""
    input:
        inputs("rank_by_family"),
    output:
        **outputs("rank_by_family", "dataset", "family"),
    log:
        f"{OUT}/logs/rank_by_family/{{dataset}}/{{family}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.02),
    params:
        **params("rank_by_family"),
    script:
        RUN_JOB


rule score_kdvs_chunk:
    """Cross-validate a share of the terms, under the real and the shuffled labels, and of the random sets."""
    input:
        inputs("score_kdvs_chunk"),
    output:
        **outputs("score_kdvs_chunk", "dataset", "chunk"),
    log:
        f"{OUT}/logs/score_kdvs_chunk/{{dataset}}/{{chunk}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=1000),
        runtime=minutes(3, base=30),
    params:
        **params("score_kdvs_chunk"),
    script:
        RUN_JOB


rule rank_kdvs_terms:
    """List the terms that separate the classes."""
    input:
        inputs("rank_kdvs_terms"),
    output:
        **outputs("rank_kdvs_terms", "dataset"),
    log:
        f"{OUT}/logs/rank_kdvs_terms/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=2000),
        runtime=minutes(0.1),
    params:
        **params("rank_kdvs_terms"),
    script:
        RUN_JOB


rule compare_kdvs:
    """Select one signature from all probes, test its enrichment, and measure coverage of known genes."""
    input:
        inputs("compare_kdvs"),
    output:
        **outputs("compare_kdvs", "dataset"),
    log:
        f"{OUT}/logs/compare_kdvs/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=1500),
        runtime=minutes(0.1),
    params:
        **params("compare_kdvs"),
    script:
        RUN_JOB
