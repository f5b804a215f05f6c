from exprbench.warm_start import hand_over

hand_over()

from exprbench.analyses.collect import write_pieces
from exprbench.analyses.shuffled_labels import null_aucs
from exprbench.evaluation.inputs import load_task
from exprbench.jobs import logged
from exprbench.methods.variant import Variant

with logged(snakemake.log[0]):
    variant = Variant.from_dict(snakemake.params.variant)
    task = load_task(variant, dict(snakemake.input.items()))
    nulls = null_aucs(variant, task, snakemake.params.cv, snakemake.params.shuffles)
    write_pieces([{"nulls": nulls}], snakemake.output.pieces, dict(snakemake.wildcards.items()))
