from exprbench.warm_start import hand_over

hand_over()

from exprbench.data.dataset import Dataset
from exprbench.data.family import check_common_genes
from exprbench.evaluation.sources import find_shared_samples
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    datasets = [Dataset(folder) for folder in snakemake.input.datasets]
    if family := snakemake.wildcards.get("family"):
        check_common_genes(family, datasets)
    write_table(find_shared_samples(datasets), snakemake.output.shared)
