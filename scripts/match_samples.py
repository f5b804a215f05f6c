from exprbench.warm_start import hand_over

hand_over()

from exprbench.data.dataset import Dataset
from exprbench.evaluation.sources import find_shared_samples
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    datasets = [Dataset(folder) for folder in snakemake.input.datasets]
    write_table(find_shared_samples(datasets), snakemake.output.shared)
