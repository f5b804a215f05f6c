from exprbench.data.locations import local_path
from exprbench.discovery.files import COMPARATOR_TABLES, TERM_TABLES, kdvs_files, step_settings

KDVS_FOLDER = f"{OUT}/kdvs/{{dataset}}"
KDVS_TARGETS = experiment.targets if "kdvs" in experiment.config["analyses"] else []
KDVS_INPUTS = {
    "dataset": rules.normalise.output.dataset,
    "samples": rules.write_folds.output.samples,
    **GO_FILES,
}


rule score_kdvs_chunk:
    """Cross-validate a share of the terms, under the real and the shuffled labels, and of the random sets."""
    input:
        **KDVS_INPUTS,
    output:
        chunk=f"{KDVS_FOLDER}/chunks/{{chunk}}.npz",
    log:
        f"{OUT}/logs/score_kdvs_chunk/{{dataset}}/{{chunk}}.log",
    wildcard_constraints:
        chunk=r"\d+",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=1000),
        runtime=minutes(3, base=30),
    params:
        settings=step_settings(experiment.config, "score"),
        code=fingerprint("exprbench.discovery.chunks"),
    script:
        f"{SCRIPTS}/kdvs_score.py"


rule rank_kdvs_terms:
    input:
        **KDVS_INPUTS,
        chunks=expand(
            rules.score_kdvs_chunk.output.chunk,
            chunk=range(experiment.config["kdvs"]["chunks"]),
            allow_missing=True,
        ),
    output:
        **{table: f"{KDVS_FOLDER}/{table}.tsv" for table in TERM_TABLES},
    log:
        f"{OUT}/logs/rank_kdvs_terms/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=2000),
        runtime=minutes(0.1),
    params:
        settings=lambda wildcards: step_settings(experiment.config, "rank", wildcards.dataset),
        code=fingerprint("exprbench.discovery.ranking"),
    script:
        f"{SCRIPTS}/kdvs_rank.py"


rule compare_kdvs:
    """Select one signature from all probes, test its enrichment, and measure coverage of known genes."""
    input:
        **KDVS_INPUTS,
        summary=rules.rank_kdvs_terms.output.summary,
        unified_terms=rules.rank_kdvs_terms.output.unified_terms,
        variables=rules.rank_kdvs_terms.output.variables,
        lists=[local_path(ref) for ref in kdvs_files(experiment.config)],
    output:
        **{table: f"{KDVS_FOLDER}/{table}.tsv" for table in COMPARATOR_TABLES},
    log:
        f"{OUT}/logs/compare_kdvs/{{dataset}}.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(3, base=1500),
        runtime=minutes(0.1),
    params:
        settings=lambda wildcards: step_settings(experiment.config, "compare", wildcards.dataset),
        code=fingerprint("exprbench.discovery.comparator"),
    script:
        f"{SCRIPTS}/kdvs_compare.py"


rule measure_kdvs_agreement:
    input:
        terms=expand(rules.rank_kdvs_terms.output.terms, dataset=KDVS_TARGETS),
    output:
        agreement=f"{OUT}/tables/kdvs_agreement.tsv",
    log:
        f"{OUT}/logs/measure_kdvs_agreement.log",
    conda:
        CONDA
    resources:
        mem_mb=memory(5),
        runtime=minutes(0.1),
    params:
        families=list(experiment.families.values()),
        code=fingerprint("exprbench.discovery.agreement", "exprbench.discovery.collected"),
    script:
        f"{SCRIPTS}/kdvs_agreement.py"


KDVS_OUTPUTS = expand([*rules.rank_kdvs_terms.output, *rules.compare_kdvs.output], dataset=KDVS_TARGETS)
if KDVS_TARGETS:
    KDVS_OUTPUTS += rules.measure_kdvs_agreement.output
