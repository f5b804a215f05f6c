"""Bring gene names and ids to current human symbols, so that studies of different ages can meet."""

import gzip
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Literal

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


def _fold(name: str) -> str:
    """R and SurvSet write HLA-A as HLA.A and HLA_A."""
    return name.upper().replace("_", "-").replace(".", "-")


def _index(cells: list[str]) -> dict[str, tuple[int, ...]]:
    """Return the rows that list each name."""
    index: dict[str, tuple[int, ...]] = {}
    for row, cell in enumerate(cells):
        for name in set(cell.split("|")) if cell else ():
            index[name] = (*index.get(name, ()), row)
    return index


def _first_rows(names: list[str]) -> dict[str, int]:
    """Protein-coding genes come first in the table, and keep a symbol that two genes share."""
    return dict(zip(reversed(names), reversed(range(len(names))), strict=True))


class _GeneTable:
    """The bundled genes, each known by its row. Each index is built when first needed."""

    def __init__(self) -> None:
        text = gzip.decompress((RESOURCES / "go" / "genes.tsv.gz").read_bytes()).decode()
        cells = text.removesuffix("\n").replace("\n", "\t").split("\t")
        self.symbols, self.entrez, self.types, self.aliases, self.ensembl = (
            cells[at::5] for at in range(5, 10)
        )
        self.by_symbol = _first_rows(self.symbols)

    @cached_property
    def by_folded(self) -> dict[str, int]:
        return _first_rows(_fold("\t".join(self.symbols)).split("\t"))

    @cached_property
    def by_entrez(self) -> dict[str, int]:
        return _first_rows(self.entrez)

    @cached_property
    def by_alias(self) -> dict[str, tuple[int, ...]]:
        return _index(_fold("\t".join(self.aliases)).split("\t"))

    @cached_property
    def by_ensembl(self) -> dict[str, tuple[int, ...]]:
        return _index(self.ensembl)

    def resolve(self, name: str, numbers_are_dates: bool) -> tuple[int | None, str]:
        if name in self.by_symbol:
            return self.by_symbol[name], "current"
        if match := _ENSEMBL.fullmatch(name):
            return self._only(self.by_ensembl.get(match[1].upper(), ()), "ensembl")
        if name.isdecimal() and not numbers_are_dates:
            return self.by_entrez.get(name), "entrez" if name in self.by_entrez else "unknown"
        folded = _fold(name)
        if (row := self.by_folded.get(folded)) is not None:
            return row, "letter case" if name.upper() == self.symbols[row].upper() else "punctuation"
        dated = genes_behind_date(name)
        if dated:
            return (self.by_symbol[min(dated)], "date") if len(dated) == 1 else (None, "ambiguous date")
        if folded in _FORMER_SYMBOLS:
            return self.by_symbol[_FORMER_SYMBOLS[folded]], "alias"
        if folded in self.by_alias:
            return self._only(self.by_alias[folded], "alias")
        return None, "unknown" if dated is None else "ambiguous date"

    def _only(self, rows: Sequence[int], how: str) -> tuple[int | None, str]:
        """Pseudogenes inherit their parent's names, so they do not make a name ambiguous."""
        rows = [row for row in rows if self.types[row] not in _MINOR_TYPES] or rows
        if len(rows) == 1:
            return rows[0], how
        return None, "ambiguous" if rows else "unknown"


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
        row, how = table.resolve(name, numbers_are_dates)
        rows[name] = (None, None, how) if row is None else (table.symbols[row], table.entrez[row], how)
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
    names = [name.strip() for name in how.index.tolist() if isinstance(name, str) and name.strip()]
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
