from pathlib import Path

from exprbench.data.geo.fetch import fetch_annotation
from exprbench.jobs import logged

with logged(snakemake.log[0]):
    fetch_annotation(
        snakemake.wildcards.study,
        Path(snakemake.input.series),
        Path(snakemake.output.link),
        snakemake.params.mirror,
    )
