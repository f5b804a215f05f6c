from exprbench.warm_start import hand_over

hand_over()

from pathlib import Path

from exprbench.discovery.comparator import compare
from exprbench.discovery.target import load_target
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    settings, folder = snakemake.params.settings, Path(snakemake.input.summary).parent
    target, catalogue = load_target(dict(snakemake.input.items()), settings)
    tables = compare(target, catalogue, settings, folder)
    for name, path in snakemake.output.items():
        write_table(tables[name], path)
