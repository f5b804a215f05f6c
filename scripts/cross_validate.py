from exprbench.warm_start import hand_over

hand_over()

from exprbench.evaluation.benchmark import benchmark
from exprbench.evaluation.design import read_splits
from exprbench.evaluation.inputs import load_task
from exprbench.jobs import logged
from exprbench.methods.variant import Variant

with logged(snakemake.log[0]):
    variant = Variant.from_dict(snakemake.params.variant)
    task = load_task(variant, dict(snakemake.input.items()))
    splits = read_splits(snakemake.input.folds, task.X.index)
    result = benchmark(snakemake.wildcards.dataset, variant, task, splits, snakemake.params.seed)
    result.write(snakemake.output.result)
