"""What every KDVS job starts from: the labelled samples, and each term's probes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from exprbench.arrays import Floats, Ints
from exprbench.config.kdvs import DiscoverySettings
from exprbench.data.dataset import Dataset
from exprbench.errors import OK, CannotFit
from exprbench.evaluation.design import Design, encode
from exprbench.methods.kdvs.sets import ColumnSets, distinct_sets
from exprbench.model.task import positive_classes
from exprbench.ontology.gene_sets import named_for_gmt
from exprbench.ontology.library import GeneSetLibrary
from exprbench.stats.folds import class_counts_by_group

GeneSets = Mapping[str, Collection[str]]

NO_TERMS = "no annotated gene, or no gene set within the size limits"


@dataclass(frozen=True, eq=False)
class Target:
    """One target dataset, cut into terms."""

    rows: Floats  # probes by labelled samples
    features: pd.DataFrame  # symbol, entrez and genbank of each row
    classes: list[str]
    labels: Ints  # positions in `classes`
    groups: Ints
    terms: pd.DataFrame  # domain, term, name, and `set`: its position in `sets`
    sets: ColumnSets  # terms with the same probes share one
    library: GeneSetLibrary
    left_out: dict[str, str]  # domains that cover too few of the genes, each with its status

    @classmethod
    def of(
        cls, dataset: Dataset, samples: pd.DataFrame, library: GeneSetLibrary, settings: DiscoverySettings
    ) -> Self:
        features = dataset.features.loc[dataset.probes.columns].sort_index()
        if library.is_custom:
            features = named_for_gmt(features)
        members: dict[str, list[str]] = {}
        domain_of: dict[str, str] = {}
        left_out: dict[str, str] = {}
        for domain in library.domains(settings.domains):
            try:
                found = library.feature_sets(features, domain, settings.propagate)
            except CannotFit as reason:
                found, left_out[domain] = {}, str(reason)
            members |= found
            domain_of |= dict.fromkeys(found, domain)
        sets, sharing = distinct_sets(members, features.index.tolist(), settings.min_size, settings.max_size)
        terms = pd.DataFrame(
            [
                (domain_of[term], term, library.name(term), k)
                for k, same in enumerate(sharing)
                for term in same
            ],
            columns=["domain", "term", "name", "set"],
        )
        rows = np.ascontiguousarray(dataset.probes.loc[samples.index, features.index].to_numpy().T)
        labels, groups = encode(samples, dataset.classes)
        return cls(rows, features, dataset.classes, labels, groups, terms, sets, library, left_out)

    @cached_property
    def gene_of(self) -> Ints:
        """Each row's gene as a number, in order of symbol; -1 where it has none."""
        return pd.factorize(self.features["symbol"], sort=True)[0]

    @property
    def positives(self) -> list[str]:
        """The classes that are each set against the rest."""
        return [self.classes[positive] for positive in positive_classes(self.classes)]

    def signs(self, positive: str) -> Floats:
        return np.where(self.labels == self.classes.index(positive), 1.0, -1.0)

    def status(self, positive: str, domain: str | None = None) -> str:
        """Return "ok", or why this class cannot be set against the rest, in one domain or in any."""
        if domain and domain not in set(self.terms["domain"]):
            return self.left_out.get(domain, NO_TERMS)
        if not len(self.sets):
            return next(iter(self.left_out.values()), NO_TERMS)
        counts = class_counts_by_group(self.signs(positive).astype(int), self.groups)[1]
        if counts.shape[1] < 2 or (counts > 0).sum(axis=0).min() < 2:
            return "each class needs at least two independent samples"
        return OK


def load_target(
    dataset: Dataset, design: Design, gene_set_files: Mapping[str, str], settings: DiscoverySettings
) -> Target:
    return Target.of(dataset, design.samples, GeneSetLibrary.of(**gene_set_files), settings)
