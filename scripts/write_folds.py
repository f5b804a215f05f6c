from exprbench.warm_start import hand_over

hand_over()

from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import duplicate_pairs
from exprbench.evaluation.design import draw_design, write_splits
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    dataset = Dataset(snakemake.input.dataset)
    duplicates = duplicate_pairs(dataset)
    samples, splits = draw_design(dataset, duplicates, snakemake.params.cv)
    write_table(duplicates, snakemake.output.duplicates)
    write_table(samples.reset_index(), snakemake.output.samples)
    write_splits(splits, samples.index, snakemake.output.folds)
