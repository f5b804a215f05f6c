rule build_modules:
    """Cluster the GO terms of the genes in the sources' rules. No label of the target is involved."""
    input:
        source_rules=lambda wildcards: source_rules_file(
            wildcards.dataset, experiment.rule_settings_id(wildcards.settings)
        ),
        ontology=GO_FILES["ontology"],
        annotations=GO_FILES["annotations"],
    output:
        modules=f"{OUT}/modules/{{dataset}}/{{settings}}.json",
    log:
        f"{OUT}/logs/build_modules/{{dataset}}/{{settings}}.log",
    priority: 1
    conda:
        CONDA
    resources:
        mem_mb=memory(10, base=2000),
        runtime=minutes(0.1),
    params:
        settings=lambda wildcards: experiment.settings(wildcards.settings, "modules"),
        code=fingerprint("exprbench.evaluation.target_modules"),
    script:
        f"{SCRIPTS}/build_modules.py"
