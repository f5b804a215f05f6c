checkpoint fetch:
    """Download what is missing. Which optional datasets arrive decides the jobs after this one."""
    output:
        **outputs("fetch"),
    log:
        f"{OUT}/logs/fetch.log",
    localrule: True
    conda:
        CONDA
    resources:
        # NCBI refuses clients that open many connections.
        connections=min(2, workflow.global_resources.get("connections").value or 2),
        mem_mb=500,
        runtime=600,
    params:
        # Each run tries again for what is still missing.
        attempt=STARTED,
        order=fetch_order,
    script:
        RUN_JOB


rule downloads:
    """Fetch every file of the experiment and nothing else, for instance on a cluster's login node."""
    input:
        rules.fetch.output,
    localrule: True


rule read_shared_matrix:
    """Parse once a matrix that several datasets use. The job is named for the first of them."""
    input:
        inputs("read_shared_matrix"),
    output:
        **outputs("read_shared_matrix", "dataset"),
    log:
        f"{OUT}/logs/read_shared_matrix/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=by_files_read(memory(40)),
        runtime=by_files_read(minutes(0.05)),
    params:
        **params("read_shared_matrix"),
    script:
        RUN_JOB


rule load_dataset:
    """Read and label one dataset."""
    input:
        inputs("load_dataset"),
    output:
        **outputs("load_dataset", "dataset"),
    log:
        f"{OUT}/logs/load_dataset/{{dataset}}.log",
    conda:
        CONDA
    resources:
        # Compressed counts grow many times over when read.
        mem_mb=by_files_read(memory(40)),
        runtime=by_files_read(minutes(0.05)),
    params:
        **params("load_dataset"),
    script:
        RUN_JOB


rule normalise:
    """Normalise it without its labels, and find its repeated patients."""
    input:
        inputs("normalise"),
    output:
        **outputs("normalise", "dataset"),
    log:
        f"{OUT}/logs/normalise/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.02),
    params:
        **params("normalise"),
    script:
        RUN_JOB
