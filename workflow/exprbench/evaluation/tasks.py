"""Gather what one method learns from on one target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from exprbench.arrays import Ints
from exprbench.data.cells import listed
from exprbench.data.dataset import Dataset
from exprbench.data.duplicates import shared_samples
from exprbench.data.gene_list import read_gene_list
from exprbench.errors import CannotFit
from exprbench.evaluation.design import Design, declared_batches, encode
from exprbench.evaluation.sources import sources_for, with_their_groups
from exprbench.methods.context import Context
from exprbench.model.covariates import CovariateCoding
from exprbench.model.fit import build_estimator
from exprbench.model.follow_up import FollowUp
from exprbench.model.task import Task, positive_classes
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

    def listed_features(self) -> tuple[pd.Index, list[str]]:
        """Return the dataset's features that the variant's `genes` name, and the names that match none."""
        features = self.values_of(self.dataset).columns
        if self.variant.genes is None:
            return features, []
        on_probes = self.variant.entry.level == "probes"
        symbols = pd.Index(self.dataset.features["symbol"][features]) if on_probes else features
        measured = {*features, *symbols}
        names = read_gene_list(self.variant.genes, measured)
        return features[features.isin(names) | symbols.isin(names)], [n for n in names if n not in measured]

    def task(self, columns: pd.Index | None = None, cohort: Dataset | None = None) -> Task:
        """Return the task, or raise `CannotFit`. For another `cohort`, give its `columns`."""
        dataset, samples, variant = self.dataset, self.design.samples, self.variant
        if variant.entry.fixed_genes and len(dataset.classes) > 2:
            raise CannotFit("a signature points to one of two classes, and there are more")
        values, coding = self._gene_values(columns), None
        on_probes = variant.entry.level == "probes"
        features = (
            dataset.features.loc[values.columns] if on_probes else values.columns.to_frame(name="symbol")
        )
        if variant.uses_covariates:
            if not dataset.record.get("covariate_fields"):
                raise CannotFit("its dataset has no `covariates`")
            coding = CovariateCoding.of(dataset.fields, dataset.record["covariate_fields"])
            values = pd.concat([values, coding.encode(dataset.fields)], axis=1)
        values = values.set_axis(values.columns.astype(object), axis=1)  # or each fit would convert the names
        rows = values.to_numpy()[values.index.get_indexer(samples.index)]  # in the order that folds read
        positives = positive_classes(dataset.classes)
        sources = {at: sources_for(dataset, at, self.family, self.shared) for at in positives}
        library = GeneSetLibrary.of(**self.gene_set_files) if self.gene_set_files else None
        estimator = build_estimator(variant, {})
        is_outcome = self.design.follow_up is not None
        unlabelled = (
            values.drop(samples.index).sort_index()
            if is_outcome or "unlabelled" in variant.entry.uses
            else None
        )
        everyone = samples.index if unlabelled is None else samples.index.append(unlabelled.index)
        return Task(
            dataset.classes,
            pd.DataFrame(rows, index=samples.index, columns=values.columns, copy=False),
            *encode(samples, dataset.classes),
            sources=sources,
            prepared={at: estimator.prepare(Context(sources[at], features, library)) for at in positives},
            unlabelled=unlabelled,
            unlabelled_elsewhere=self._unlabelled_elsewhere([dataset, cohort] if cohort else [dataset]),
            coding=coding,
            batches=self._batches(everyone),
            follow_up=self._follow_up(everyone) if is_outcome else None,
        )

    def _gene_values(self, columns: pd.Index | None) -> pd.DataFrame:
        if self.variant.entry.level == "covariates":
            return self.dataset.samples[[]]
        values, (features, unmeasured) = self.values_of(self.dataset), self.listed_features()
        features = features if columns is None else features.intersection(columns, sort=False)
        if len(features) < max(len(unmeasured), 1):
            raise CannotFit(f"most of its `genes` are not measured, such as {listed(unmeasured)}")
        return values if len(features) == values.shape[1] else values[features]

    def _follow_up(self, samples: pd.Index) -> FollowUp:
        time, event = (self.dataset.samples.loc[samples, name].to_numpy() for name in ("time", "event"))
        return FollowUp(self.dataset.record["horizon"], time, event)

    def _batches(self, samples: pd.Index) -> Ints | None:
        if not self.variant.adjust_batches:
            return None
        if (batches := declared_batches(self.dataset)) is None:
            raise CannotFit("its dataset has no `batch` to adjust")
        return batches[samples].to_numpy()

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
