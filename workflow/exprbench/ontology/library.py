"""The gene sets of an experiment: the user's own, or else those of GO."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from pathlib import Path

import pandas as pd

from exprbench.ontology.gene_sets import named_for_gmt, probe_sets
from exprbench.ontology.gmt import GeneSets, read_gmt
from exprbench.ontology.go import NAMESPACES, GeneOntology

CUSTOM = "custom"  # the domain of the user's own gene sets


class GeneSetLibrary:
    """The sets in the file `gmt` if there is one, else GO's terms. Each file is read when first needed."""

    def __init__(self, ontology: str | Path, annotations: str | Path, gmt: str | Path | None = None) -> None:
        self.go = GeneOntology(ontology, annotations)
        self.gmt = gmt

    @staticmethod
    @cache
    def bundled() -> "GeneSetLibrary":
        """Return the bundled GO, which a process reads only once."""
        go = GeneOntology.bundled()
        return GeneSetLibrary(go.ontology, go.annotations)

    @property
    def is_custom(self) -> bool:
        return self.gmt is not None

    @cached_property
    def _custom(self) -> GeneSets | None:
        return None if self.gmt is None else read_gmt(self.gmt)

    def domains(self, wanted: Collection[str] = NAMESPACES) -> list[str]:
        return [CUSTOM] if self.is_custom else list(wanted)

    def gene_sets(self, domain: str = "BP", propagate: bool = False) -> Mapping[str, Collection[str]]:
        return self._custom.sets if self._custom else self.go.gene_sets(domain, propagate)

    def feature_sets(self, features: pd.DataFrame, domain: str, propagate: bool) -> dict[str, list[str]]:
        """Return each set's members among the `features`, which have a `symbol` column."""
        named = named_for_gmt(features) if self.is_custom else features
        return probe_sets(self.gene_sets(domain, propagate), named)

    def name(self, term: str) -> str:
        return set_name(term, self._custom.descriptions[term]) if self._custom else self.go.name(term)


def set_name(term: str, description: str) -> str:
    """Return a GMT set's description, unless that is a placeholder or a link, as in MSigDB."""
    return term if description.lower() in ("", "na", "n/a") or "://" in description else description
