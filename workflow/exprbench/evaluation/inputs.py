"""Build a method's task from the files that the rules hand to its job."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from exprbench.data.dataset import Dataset, standardise
from exprbench.data.duplicates import shared_samples
from exprbench.evaluation.design import encode, read_samples
from exprbench.evaluation.sources import read_shared, sources_for, with_their_groups
from exprbench.evaluation.task import Task, positive_classes
from exprbench.methods.description import Rule
from exprbench.methods.variant import Variant
from exprbench.ontology.gene_sets import named_for_gmt, probe_sets
from exprbench.ontology.gmt import read_gmt
from exprbench.ontology.go import GeneOntology
from exprbench.tables import read_json

Files = Mapping[str, Any]


def _gene_sets(variant: Variant, features: pd.DataFrame, files: Files) -> dict[str, list[str]]:
    if "gmt" in files:
        return probe_sets(read_gmt(files["gmt"]).sets, named_for_gmt(features))
    params = variant.entry.load()(**variant.params).get_params()
    go = GeneOntology(Path(files["ontology"]), Path(files["annotations"]))
    return probe_sets(go.gene_sets(params.get("domain", "BP"), params.get("propagate", False)), features)


def _side_inputs(variant: Variant, dataset: Dataset, features: pd.DataFrame, files: Files) -> dict[int, Any]:
    common: dict[str, Any] = {}
    if "gene_sets" in variant.inputs:
        common["gene_sets"] = _gene_sets(variant, features, files)
    if "modules" in variant.inputs and "gmt" in files:
        common["modules"] = read_gmt(files["gmt"]).sets
    inputs = {positive: dict(common) for positive in positive_classes(dataset.classes)}
    others = [Dataset(folder) for folder in files.get("sources", [])]
    for positive, found in inputs.items():
        if others:
            found["sources"] = sources_for(dataset, positive, others, read_shared(files["shared"]))
        if "source_rules" in files:
            stored = read_json(files["source_rules"])[dataset.name][str(positive)]
            found["source_rules"] = {
                name: tuple(map(Rule.from_dict, rules)) for name, rules in stored.items()
            }
        if "modules" in files:
            modules = read_json(files["modules"])[str(positive)]
            found["modules"] = {module["name"]: frozenset(module["genes"]) for module in modules}
    return inputs


def _borrowed(variant: Variant, files: Files, tested: Sequence[Dataset]) -> pd.DataFrame | None:
    """Return the lending cohorts' samples on their common features, without any patient of the `tested`."""
    found = []
    for lender in map(Dataset, files.get("lenders", [])):
        if lender.name not in (dataset.name for dataset in tested):
            seen = {sample for dataset in tested for sample in shared_samples(lender, dataset)["sample"]}
            values = lender.probes if variant.entry.level == "probes" else lender.genes
            values = values[~with_their_groups(lender.samples, seen)].sort_index()
            found += [standardise(values)] if len(values) > 1 else []
    if variant.borrows and not found:
        return pd.DataFrame()
    return pd.concat(found, join="inner", ignore_index=True) if found else None


def load_task(
    variant: Variant, files: Files, genes: pd.DataFrame | None = None, scored: Dataset | None = None
) -> Task:
    """Read `dataset`, `samples` and whichever side inputs are among the files.

    `genes` replaces the values, and `scored` is another cohort that the model will be tested on.
    """
    dataset, samples = Dataset(files["dataset"]), read_samples(files["samples"])
    if genes is None and variant.entry.level == "probes":
        values, features = dataset.probes, dataset.features
    else:
        values = dataset.genes if genes is None else genes
        features = values.columns.to_frame(name="symbol")
    values = values.set_axis(values.columns.astype(object), axis=1)  # or each fit would convert the names
    y, groups = encode(samples, dataset.classes)
    unlabelled = values.drop(samples.index).sort_index() if "unlabelled" in variant.inputs else None
    side_inputs = _side_inputs(variant, dataset, features, files)
    # Row by row in memory, as folds read it.
    rows = values.to_numpy()[values.index.get_indexer(samples.index)]
    X = pd.DataFrame(rows, index=samples.index, columns=values.columns, copy=False)
    borrowed = _borrowed(variant, files, [dataset, scored] if scored else [dataset])
    return Task(dataset.classes, X, y, groups, unlabelled, side_inputs, borrowed)
