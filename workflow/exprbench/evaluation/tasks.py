"""Gather what one method learns from on one target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import shared_samples
from exprbench.errors import CannotFit
from exprbench.evaluation.design import Design, encode
from exprbench.evaluation.sources import sources_for, with_their_groups
from exprbench.methods.context import Context
from exprbench.model.task import Task, positive_classes
from exprbench.model.train import build_estimator
from exprbench.model.variant import Variant
from exprbench.ontology.library import GeneSetLibrary
from exprbench.stats.scaling import standardise


@dataclass(frozen=True, eq=False)
class Run:
    """One method on one target, and the other data that the method asked for."""

    variant: Variant
    dataset: Dataset
    design: Design
    family: Sequence[Dataset] = ()  # the target's sources
    shared: pd.DataFrame | None = None  # the samples that those share with it
    unlabelled_from: Sequence[Dataset] = ()
    gene_set_files: Mapping[str, str] | None = None

    @property
    def key(self) -> dict[str, str]:
        return {"dataset": self.dataset.name, "method": self.variant.id}

    def values_of(self, dataset: Dataset) -> pd.DataFrame:
        return dataset.probes if self.variant.entry.level == "probes" else dataset.genes

    def task(self, columns: pd.Index | None = None, cohort: Dataset | None = None) -> Task:
        """Return the task, or raise `CannotFit`. For another `cohort`, it has only that cohort's `columns`."""
        dataset, samples = self.dataset, self.design.samples
        values = self.values_of(dataset) if columns is None else self.values_of(dataset)[columns]
        values = values.set_axis(values.columns.astype(object), axis=1)  # or each fit would convert the names
        rows = values.to_numpy()[values.index.get_indexer(samples.index)]  # in the order that folds read
        positives = positive_classes(dataset.classes)
        sources = {
            positive: sources_for(dataset, positive, self.family, self.shared) for positive in positives
        }
        on_probes = self.variant.entry.level == "probes"
        features = (
            dataset.features.loc[values.columns] if on_probes else values.columns.to_frame(name="symbol")
        )
        library = GeneSetLibrary(**self.gene_set_files) if self.gene_set_files else None
        estimator, takes_unlabelled = (
            build_estimator(self.variant, {}),
            "unlabelled" in self.variant.entry.uses,
        )
        return Task(
            dataset.classes,
            pd.DataFrame(rows, index=samples.index, columns=values.columns, copy=False),
            *encode(samples, dataset.classes),
            sources=sources,
            prepared={at: estimator.prepare(Context(sources[at], features, library)) for at in positives},
            unlabelled=values.drop(samples.index).sort_index() if takes_unlabelled else None,
            unlabelled_elsewhere=self._unlabelled_elsewhere([dataset, cohort] if cohort else [dataset]),
        )

    def _unlabelled_elsewhere(self, tested: Sequence[Dataset]) -> pd.DataFrame | None:
        """Return other cohorts' samples on their common features, without any patient of the `tested`."""
        found = []
        for other in self.unlabelled_from:
            if other.name not in (dataset.name for dataset in tested):
                seen = {sample for dataset in tested for sample in shared_samples(other, dataset)["sample"]}
                values = self.values_of(other)[~with_their_groups(other.samples, seen)].sort_index()
                found += [standardise(values)] if len(values) > 1 else []
        if self.variant.unlabelled_from and not found:
            raise CannotFit("no other cohort has unlabelled samples for it")
        return pd.concat(found, join="inner", ignore_index=True) if found else None
