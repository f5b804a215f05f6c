from exprbench.warm_start import hand_over

hand_over()

from exprbench.analyses.collect import write_pieces
from exprbench.analyses.other_cohort import score_cohort
from exprbench.data.dataset import Dataset
from exprbench.jobs import logged
from exprbench.methods.variant import Variant

with logged(snakemake.log[0]):
    variant, files = Variant.from_dict(snakemake.params.variant), dict(snakemake.input.items())
    pieces = [
        score_cohort(variant, files, Dataset(folder), snakemake.params.normalisation, snakemake.params.seed)
        for folder in snakemake.input.cohorts
    ]
    write_pieces(pieces, snakemake.output.pieces, {})
