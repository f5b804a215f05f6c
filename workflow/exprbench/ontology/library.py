"""The gene sets of an experiment: the user's own, or else those of GO."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from zlib import crc32

import pandas as pd

from exprbench.errors import CannotFit
from exprbench.ontology.gene_sets import named_for_gmt, probe_sets
from exprbench.ontology.gmt import GeneSets, read_gmt
from exprbench.ontology.go import NAMESPACES, GeneOntology
from exprbench.stats.overlap import require_overlap

CUSTOM = "custom"  # the domain of the user's own gene sets


class GeneSetLibrary:
    """The sets in the file `gmt` if there is one, else GO's terms. Each file is read when first needed."""

    def __init__(self, ontology: str | Path, annotations: str | Path, gmt: str | Path | None = None) -> None:
        self.go = GeneOntology(ontology, annotations)
        self.gmt = gmt

    @staticmethod
    def of(ontology: str, annotations: str, gmt: str | None = None) -> "GeneSetLibrary":
        """Return the library that this process last read, if it has the same files, or else a new one."""
        read = [Path(file) for file in (ontology, annotations, gmt) if file and Path(file).is_file()]
        return _last_library(ontology, annotations, gmt, *(crc32(file.read_bytes()) for file in read))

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
        """Return each set's members among the `features`, which have a `symbol` column.

        Raises `CannotFit` if the sets cover none of the genes, or only a sliver.
        """
        named = named_for_gmt(features) if self.is_custom else features
        gene_sets, symbols = self.gene_sets(domain, propagate), named["symbol"]
        found = probe_sets(gene_sets, named)
        if not found:
            raise CannotFit("no annotated gene")
        annotated = set().union(*gene_sets.values())
        n_shared, n_genes = len(annotated.intersection(symbols)), symbols.nunique() + symbols.isna().sum()
        require_overlap(n_shared, n_genes, len(annotated), "the gene sets" if self.is_custom else "GO")
        return found

    def name(self, term: str) -> str:
        return set_name(term, self._custom.descriptions[term]) if self._custom else self.go.name(term)


@lru_cache(maxsize=1)
def _last_library(ontology: str, annotations: str, gmt: str | None, *checksums: int) -> GeneSetLibrary:
    return GeneSetLibrary(ontology, annotations, gmt)


def set_name(term: str, description: str) -> str:
    """Return a GMT set's description, unless that is a placeholder or a link, as in MSigDB."""
    return term if description.lower() in ("", "na", "n/a") or "://" in description else description
