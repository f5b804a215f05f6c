"""The Gene Ontology and its annotations, from the bundled snapshot or any release."""

import logging
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from exprbench.data.compression import read_bytes
from exprbench.errors import InputError, suggest
from exprbench.ontology.gaf import read_gaf
from exprbench.paths import RESOURCES

if TYPE_CHECKING:
    from goatools.obo_parser import GODag

NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
ROOTS = frozenset({"GO:0008150", "GO:0003674", "GO:0005575"})

logger = logging.getLogger(__name__)


class GeneOntology:
    """An OBO file and a GAF file, plain or gzipped. Each is read when first needed.

    Every method that takes a term also accepts its alternative ids and the obsolete ids that it replaced.
    """

    def __init__(self, ontology: str | Path, annotations: str | Path) -> None:
        self.ontology = Path(ontology)
        self.annotations = Path(annotations)
        self._gene_sets: dict[tuple[str, bool], dict[str, frozenset[str]]] = {}
        self._ancestors: dict[str, frozenset[str]] = {}

    @classmethod
    def bundled(cls) -> "GeneOntology":
        return cls(RESOURCES / "go/go.obo.gz", RESOURCES / "go/human.gaf.gz")

    @cached_property
    def _text(self) -> str:
        text = read_bytes(self.ontology).decode("utf-8-sig", "replace").replace("\r\n", "\n") + "\n"
        if "[Term]\nid:" not in text:
            raise InputError(f"{self.ontology} holds no GO terms. Give an OBO file, such as go-basic.obo.")
        return text

    @cached_property
    def _live_ids(self) -> dict[str, str]:
        """Map every id that stands for a live term to that term."""
        live = {key: node.id for key, node in self.dag.items() if not node.is_obsolete}
        forward = {key: node.replaced_by for key, node in self.dag.items() if node.is_obsolete}
        while found := {old: live[new] for old, new in forward.items() if new in live and old not in live}:
            live.update(found)
        return live

    def _live(self, term: str) -> str:
        if term not in self._live_ids:
            raise InputError(f"{term} is not a current term of {self.ontology}.")
        return self._live_ids[term]

    @cached_property
    def dag(self) -> "GODag":
        """The goatools graph, with relationships and obsolete terms. Alternative ids are extra keys."""
        from goatools.obo_parser import GODag

        with TemporaryDirectory() as folder:  # goatools reads only plain files
            plain = Path(folder) / "go.obo"
            plain.write_text(self._text, encoding="ascii", errors="replace")
            try:
                return GODag(
                    str(plain), optional_attrs={"relationship", "replaced_by"}, load_obsolete=True, prt=None
                )
            except KeyError as error:
                raise InputError(
                    f"{self.ontology} refers to {error} but lacks it. Is it cut short?"
                ) from None
            except RecursionError:
                raise InputError(f"{self.ontology} has cycles. Use go-basic.obo, which has none.") from None

    @cached_property
    def release(self) -> str:
        """The release date in the ontology's header, or "unknown"."""
        version = re.search(r"^data-version: *(\S+)", self._text[: self._text.find("[Term]")], re.MULTILINE)
        return version[1].removeprefix("releases/") if version else "unknown"

    def name(self, term: str) -> str:
        return self.dag[self._live(term)].name or term

    def parents(self, term: str) -> dict[str, str]:
        """Map each direct parent in the term's own domain to "is_a" or "part_of"."""
        node = self.dag[self._live(term)]
        wholes = [
            whole for whole in node.relationship.get("part_of", ()) if whole.namespace == node.namespace
        ]
        edges = {whole.id: "part_of" for whole in wholes} | {parent.id: "is_a" for parent in node.parents}
        return dict(sorted(edges.items()))

    def ancestors(self, term: str) -> frozenset[str]:
        """All terms above this one over is_a and part_of, with the root and without the term itself."""
        if term not in self._ancestors:
            parents = self.parents(term)
            self._ancestors[term] = frozenset(parents).union(*map(self.ancestors, parents))
        return self._ancestors[term]

    @cached_property
    def _annotated(self) -> dict[str, set[str]]:
        genes: dict[str, set[str]] = defaultdict(set)
        unknown = 0
        for term, symbols in read_gaf(self.annotations).items():
            if term in self._live_ids:
                genes[self._live_ids[term]].update(symbols)
            else:
                unknown += 1
        if not genes:
            raise InputError(
                f"{self.annotations} uses no term of {self.ontology}. Take both from one release."
            )
        if unknown:
            logger.warning("Skipped %d terms of %s that %s lacks.", unknown, self.annotations, self.ontology)
        return genes

    def gene_sets(self, domain: str = "BP", propagate: bool = False) -> dict[str, frozenset[str]]:
        """Map each annotated term of "BP", "MF" or "CC" to its gene symbols, in order of id.

        Negated and no-data annotations are left out, and so are the roots. With `propagate`, a term also
        holds the genes of all terms below it.
        """
        if domain not in NAMESPACES:
            raise InputError(f"'{domain}' is not a GO domain. {suggest(domain, NAMESPACES)}")
        if (domain, propagate) not in self._gene_sets:
            namespace = NAMESPACES[domain]
            sets = {
                term: genes
                for term, genes in self._annotated.items()
                if self.dag[term].namespace == namespace
            }
            if propagate:
                sets = self._propagated(sets)
            self._gene_sets[domain, propagate] = {
                term: frozenset(sets[term]) for term in sorted(sets.keys() - ROOTS)
            }
        return dict(self._gene_sets[domain, propagate])

    def _propagated(self, direct: dict[str, set[str]]) -> dict[str, set[str]]:
        sets: dict[str, set[str]] = defaultdict(set)
        for term, genes in direct.items():
            for holder in (term, *self.ancestors(term)):
                sets[holder] |= genes
        return sets
