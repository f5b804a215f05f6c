from exprbench.warm_start import hand_over

hand_over()

from exprbench.data.dataset import Dataset
from exprbench.evaluation.source_rules import family_rules
from exprbench.evaluation.sources import read_shared
from exprbench.jobs import logged
from exprbench.tables import write_json

with logged(snakemake.log[0]):
    family = [Dataset(folder) for folder in snakemake.input.datasets]
    rules = family_rules(family, read_shared(snakemake.input.shared), snakemake.params.settings)
    write_json(rules, snakemake.output.rules)
