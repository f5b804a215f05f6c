from exprbench.data.download import download
from exprbench.jobs import logged

with logged(snakemake.log[0]):
    download(snakemake.params.ref, snakemake.params.mirror)
