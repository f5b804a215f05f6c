from pathlib import Path

from exprbench.data.geo.fetch import fetch_series
from exprbench.data.locations import verify
from exprbench.jobs import logged

with logged(snakemake.log[0]):
    fetch_series(snakemake.wildcards.study, Path(snakemake.output.link), snakemake.params.mirror)
    verify(snakemake.params.ref)
