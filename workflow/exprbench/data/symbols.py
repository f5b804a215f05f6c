"""Bring gene names and ids to current human symbols, so that studies of different ages can meet."""

import gzip
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Bools
from exprbench.data.symbol_dates import genes_behind_date
from exprbench.paths import RESOURCES

IdKind = Literal["symbol", "entrez", "ensembl", "other species", "unknown"]

ARRAY_PROBES = r".*_at$|ILMN_\d|A_\d+_P\d"
_MEASURED = re.compile(rf"{ARRAY_PROBES}|ENS[A-Z]*\d{{11}}")
_ENSEMBL = re.compile(r"(ENSG\d{11})(\.\d+)?", re.IGNORECASE)
_MOUSE_STYLE = re.compile(r"[A-Z][a-z0-9.-]*[a-z][a-z0-9.-]*")
_OPEN_READING_FRAME = re.compile(r"C\d+orf\d+")
# NCBI lists SEPT2 under two genes, but it was the official symbol of SEPTIN2 only.
_FORMER_SYMBOLS = {"SEPT2": "SEPTIN2", "DEC1": "DELEC1"}
_MINOR_TYPES = {"pseudo", "unknown"}


class _Gene(NamedTuple):
    symbol: str
    entrez: str
    type: str
    aliases: str
    ensembl: str


def _fold(name: str) -> str:
    """R and SurvSet write HLA-A as HLA.A and HLA_A."""
    return name.upper().replace("_", "-").replace(".", "-")


def _index(pairs: Iterable[tuple[str, _Gene]]) -> dict[str, list[_Gene]]:
    index: dict[str, list[_Gene]] = {}
    for key, gene in pairs:
        genes = index.setdefault(key, [])
        if gene not in genes:
            genes.append(gene)
    return index


class _GeneTable:
    """The bundled genes. Each index is built when first needed."""

    def __init__(self) -> None:
        lines = gzip.decompress((RESOURCES / "go" / "genes.tsv.gz").read_bytes()).decode().splitlines()
        self.genes = [_Gene._make(line.split("\t")) for line in lines[1:]]
        # Protein-coding genes come first in the file, and keep a symbol that two genes share.
        self.by_symbol = {gene.symbol: gene for gene in reversed(self.genes)}

    @cached_property
    def by_folded(self) -> dict[str, _Gene]:
        return {_fold(gene.symbol): gene for gene in reversed(self.genes)}

    @cached_property
    def by_entrez(self) -> dict[str, _Gene]:
        return {gene.entrez: gene for gene in self.genes}

    @cached_property
    def by_alias(self) -> dict[str, list[_Gene]]:
        return _index(
            (alias, gene) for gene in self.genes if gene.aliases for alias in _fold(gene.aliases).split("|")
        )

    @cached_property
    def by_ensembl(self) -> dict[str, list[_Gene]]:
        return _index((key, gene) for gene in self.genes if gene.ensembl for key in gene.ensembl.split("|"))

    def resolve(self, name: str, numbers_are_dates: bool) -> tuple[_Gene | None, str]:
        if gene := self.by_symbol.get(name):
            return gene, "current"
        if match := _ENSEMBL.fullmatch(name):
            return _only(self.by_ensembl.get(match[1].upper(), []), "ensembl")
        if name.isdecimal() and not numbers_are_dates:
            gene = self.by_entrez.get(name)
            return gene, "entrez" if gene else "unknown"
        folded = _fold(name)
        if gene := self.by_folded.get(folded):
            return gene, "letter case" if name.upper() == gene.symbol.upper() else "punctuation"
        dated = genes_behind_date(name)
        if dated:
            return (self.by_symbol[min(dated)], "date") if len(dated) == 1 else (None, "ambiguous date")
        if folded in _FORMER_SYMBOLS:
            return self.by_symbol[_FORMER_SYMBOLS[folded]], "alias"
        if folded in self.by_alias:
            return _only(self.by_alias[folded], "alias")
        return None, "unknown" if dated is None else "ambiguous date"


def _only(genes: list[_Gene], how: str) -> tuple[_Gene | None, str]:
    """Pseudogenes inherit their parent's names, so they do not make a name ambiguous."""
    genes = [gene for gene in genes if gene.type not in _MINOR_TYPES] or genes
    if len(genes) == 1:
        return genes[0], how
    return None, "ambiguous" if genes else "unknown"


@cache
def _table() -> _GeneTable:
    return _GeneTable()


def current_genes(ids: Sequence[str]) -> pd.DataFrame:
    """Return `symbol`, `entrez` and `how`, with one row per id, in order and indexed by it.

    `how` is the first of these that applies: "current", "ensembl", "entrez", "letter case", "punctuation",
    "date" (restored from a spreadsheet's date) or "alias". A current symbol is never read as another gene's
    alias. `symbol` and `entrez` are missing where `how` is "ambiguous", "ambiguous date" or "unknown".

    Every id is taken to name a human gene: ask `id_kind` whether that is true of the list.
    """
    names = [name.strip() if isinstance(name, str) else "" for name in ids]
    distinct = set(names) - {""}
    # Among symbols, a stray number is a spreadsheet's day count and no Entrez id.
    numbers_are_dates = sum(map(str.isdecimal, distinct)) < len(distinct) / 10
    table = _table()
    rows: dict[str, tuple[str | None, str | None, str]] = {"": (None, None, "unknown")}
    for name in distinct:
        gene, how = table.resolve(name, numbers_are_dates)
        rows[name] = (gene.symbol, gene.entrez, how) if gene else (None, None, how)
    return pd.DataFrame(
        [rows[name] for name in names], index=pd.Index(ids), columns=["symbol", "entrez", "how"], dtype="str"
    )


def are_symbols(names: Sequence[str]) -> Bools:
    """Mark the current symbols, whatever their letter case and punctuation. An alias, such as OS, is none."""
    table = _table()
    return np.array([name in table.by_symbol or _fold(name) in table.by_folded for name in names], dtype=bool)


def are_measured(names: Sequence[str]) -> Bools:
    """Mark the names that are beyond doubt a gene's or a probe's."""
    return are_symbols(names) | np.array([bool(_MEASURED.match(name)) for name in names], dtype=bool)


def entrez_of_transcripts(accessions: pd.Series) -> pd.Series:
    """Return the Entrez id of each human RefSeq transcript, such as NM_000546.6."""
    table = pd.read_csv(RESOURCES / "go" / "refseq.tsv.gz", sep="\t", dtype="str").drop_duplicates("refseq")
    unversioned = accessions.str.replace(r"\.\d+$", "", regex=True)
    return unversioned.map(table.set_index("refseq")["entrez"]).astype("str")


def id_kind(genes: pd.DataFrame) -> IdKind:
    """Say what a whole list of ids is, given its table from `current_genes`.

    Use that table's symbols only for "symbol", "entrez" and "ensembl". "other species" means symbols written
    as for mouse and rat (Trp53), and "unknown" anything else, such as probe ids and row numbers.
    """
    how = genes["how"][~genes.index.duplicated()]
    names = [name.strip() for name in how.index if isinstance(name, str) and name.strip()]
    numbers = [int(name) for name in names if name.isdecimal()]
    if len(numbers) > len(names) / 2:
        # Most small numbers happen to be Entrez ids, so a high share is needed, and gaps between them.
        is_run = max(numbers) - min(numbers) < 1.1 * len(numbers)
        return "entrez" if (how == "entrez").sum() >= 0.85 * len(numbers) and not is_run else "unknown"
    if (how == "ensembl").sum() > len(names) / 4:
        return "ensembl"
    if how.isin(["current", "letter case", "punctuation", "alias", "date"]).sum() <= len(names) / 4:
        return "unknown"
    mouse_style = [name for name in names if _MOUSE_STYLE.fullmatch(name)]
    mouse_count = sum(not _OPEN_READING_FRAME.fullmatch(name) for name in mouse_style)
    return "other species" if mouse_count > len(names) / 2 else "symbol"


def updated_symbols(ids: Sequence[str]) -> dict[str, str]:
    """Map each id to its current symbol, or to itself if it has none or the list is not of human genes."""
    genes = current_genes(ids)
    if id_kind(genes) in ("other species", "unknown"):
        return dict(zip(ids, ids, strict=True))
    symbols = genes["symbol"].fillna("").tolist()
    return {name: symbol or name for name, symbol in zip(ids, symbols, strict=True)}
