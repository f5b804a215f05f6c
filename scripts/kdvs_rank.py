from exprbench.warm_start import hand_over

hand_over()

import numpy as np

from exprbench.discovery.ranking import rank_terms
from exprbench.discovery.target import load_target
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    target, catalogue = load_target(dict(snakemake.input.items()), settings)
    tables = rank_terms(target, catalogue, settings, [np.load(path) for path in snakemake.input.chunks])
    for name, path in snakemake.output.items():
        write_table(tables[name], path)
