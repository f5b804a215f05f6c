from exprbench.data.settings import load_settings, normalise_settings


rule load_dataset:
    input:
        dataset_files,
    output:
        matrix=f"{OUT}/datasets/{{dataset}}/loaded.npy",
        about=f"{OUT}/datasets/{{dataset}}/loaded.json",
    log:
        f"{OUT}/logs/load_dataset/{{dataset}}.log",
    conda:
        CONDA
    resources:
        # Compressed counts grow many times over when read.
        mem_mb=memory(40, base=1000),
        runtime=minutes(0.05),
    params:
        spec=lambda wildcards: load_settings(experiment.data_spec(wildcards.dataset)),
        files=lambda wildcards: input_stamp(dataset_files(wildcards)),
        code=fingerprint("exprbench.data.load"),
    script:
        f"{SCRIPTS}/load_dataset.py"


rule normalise:
    input:
        matrix=rules.load_dataset.output.matrix,
        about=rules.load_dataset.output.about,
    output:
        dataset=directory(f"{OUT}/datasets/{{dataset}}/normalised"),
    log:
        f"{OUT}/logs/normalise/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.01),
    params:
        spec=lambda wildcards: normalise_settings(experiment.data_spec(wildcards.dataset)),
        code=fingerprint("exprbench.data.normalise"),
    script:
        f"{SCRIPTS}/normalise.py"
