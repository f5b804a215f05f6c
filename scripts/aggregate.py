from exprbench.warm_start import hand_over

hand_over()

from exprbench.data.dataset import Dataset
from exprbench.evaluation.aggregate import aggregate
from exprbench.evaluation.model_tables import model_tables, module_table
from exprbench.evaluation.result import Result
from exprbench.evaluation.sources import read_shared
from exprbench.jobs import logged
from exprbench.tables import read_json, write_table

with logged(snakemake.log[0]):
    results = [Result.read(path) for path in snakemake.input.results]
    datasets = {dataset.name: dataset for dataset in map(Dataset, snakemake.input.datasets)}
    modules = {
        (dataset, method): read_json(path)
        for (dataset, method, _), path in zip(
            snakemake.params.module_runs, snakemake.input.modules, strict=True
        )
    }
    tables = aggregate(
        results,
        protocols=snakemake.params.protocols,
        pairs=snakemake.params.pairs,
        scheme=snakemake.params.scheme,
        prefiltered=snakemake.params.prefiltered,
        shared=read_shared(snakemake.input.shared),
    )
    tables |= model_tables(results, datasets) | {"modules": module_table(modules, datasets)}
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
