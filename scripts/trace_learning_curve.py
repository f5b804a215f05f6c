from exprbench.warm_start import hand_over

hand_over()

from exprbench.analyses.collect import write_pieces
from exprbench.analyses.learning_curve import learning_curve
from exprbench.evaluation.design import read_splits
from exprbench.evaluation.inputs import load_task
from exprbench.jobs import logged
from exprbench.methods.variant import Variant

with logged(snakemake.log[0]):
    variant = Variant.from_dict(snakemake.params.variant)
    task = load_task(variant, dict(snakemake.input.items()))
    splits = read_splits(snakemake.input.folds, task.X.index)
    curve = learning_curve(variant, task, splits, snakemake.params.cv, snakemake.params.sizes)
    write_pieces([{"curve": curve}], snakemake.output.pieces, dict(snakemake.wildcards.items()))
