from exprbench.warm_start import hand_over

hand_over()

from exprbench.analyses.collect import join_pieces, marked
from exprbench.jobs import logged
from exprbench.tables import write_table

with logged(snakemake.log[0]):
    tables = join_pieces(snakemake.input.pieces)
    for name, path in snakemake.output.items():
        write_table(marked(tables[name], **snakemake.params.optimistic), path)
