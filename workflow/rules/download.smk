from exprbench.data.geo.addresses import ANNOTATION_LINK, SERIES_LINK
from exprbench.data.locations import DOWNLOADS
from exprbench.data.pending import Downloads

try:
    remote = Downloads(experiment.file_refs())
    if IS_MAIN_PROCESS:
        remote.drop_dangling_links()
        remote.verify_present()
except InputError as error:
    sys.exit(f"exprbench: {error}")

# NCBI refuses clients that open many connections.
if "connections" not in workflow.global_resources.keys():
    workflow.register_resource("connections", 2)


rule download:
    output:
        file=f"{DOWNLOADS}/{{file}}",
    log:
        f"{OUT}/logs/download/{{file}}.log",
    wildcard_constraints:
        file=remote.missing_files,
    localrule: True
    conda:
        CONDA
    resources:
        connections=1,
        mem_mb=200,
        runtime=120,
    params:
        ref=lambda wildcards, output: remote.refs[output.file],
        mirror=experiment.config.get("mirror"),
    script:
        f"{SCRIPTS}/download.py"


rule download_geo_series:
    output:
        link=SERIES_LINK,
    log:
        f"{OUT}/logs/download/{{study}}.series.log",
    wildcard_constraints:
        study=remote.missing_series,
    localrule: True
    conda:
        CONDA
    resources:
        connections=1,
        mem_mb=200,
        runtime=120,
    params:
        ref=lambda wildcards, output: remote.refs[output.link],
        mirror=experiment.config.get("mirror"),
    script:
        f"{SCRIPTS}/download_geo_series.py"


rule download_geo_annotation:
    input:
        series=SERIES_LINK,
    output:
        link=ANNOTATION_LINK,
    log:
        f"{OUT}/logs/download/{{study}}.annotation.log",
    wildcard_constraints:
        study=remote.missing_annotations,
    localrule: True
    conda:
        CONDA
    resources:
        connections=1,
        mem_mb=400,
        runtime=120,
    params:
        mirror=experiment.config.get("mirror"),
    script:
        f"{SCRIPTS}/download_geo_annotation.py"


rule downloads:
    """Fetch every file of the experiment and nothing else, for instance on a cluster's login node."""
    input:
        list(remote.refs),
    localrule: True
