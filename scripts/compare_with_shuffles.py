from exprbench.warm_start import hand_over

hand_over()

from exprbench.analyses.collect import join_pieces, marked
from exprbench.analyses.shuffled_labels import permutation_table
from exprbench.jobs import logged
from exprbench.tables import read_table, write_table

with logged(snakemake.log[0]):
    nulls = join_pieces(snakemake.input.pieces)["nulls"]
    aucs = read_table(snakemake.input.auc, text=("dataset", "method", "status"))
    write_table(marked(nulls, **snakemake.params.optimistic), snakemake.output.nulls)
    write_table(permutation_table(nulls, aucs), snakemake.output.tests)
