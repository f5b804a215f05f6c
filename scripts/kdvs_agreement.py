from exprbench.warm_start import hand_over

hand_over()

from pathlib import Path

from exprbench.discovery.agreement import agreement
from exprbench.discovery.collected import read_result
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    folders = [Path(path).parent for path in snakemake.input.terms]
    terms = {folder.name: read_result(folder, "terms") for folder in folders}
    write_table(agreement(terms, snakemake.params.families), snakemake.output.agreement)
