"""Map probes to genes from an .annot file or a platform's table."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from exprbench.data.geo.soft import records, text_rows
from exprbench.errors import InputError

# Column names in lower case without punctuation, best first.
_COLUMNS = {
    "symbol": (
        *("genesymbol", "genesymbols", "symbol", "hgncsymbol", "officialsymbol", "geneassignment"),
        *("ilmngene", "orf", "genename", "gene"),
    ),
    "entrez": (
        *("entrezgeneid", "entrezgene", "entrezid", "geneid", "locuslink", "locuslinkid"),
        *("geneassignment", "gene", "orf"),
    ),
    "genbank": ("genbankaccession", "gbacc", "gblist", "genbank"),
}
# Affymetrix's gene_assignment lists `accession // symbol // name // band // Entrez id` per transcript.
_ASSIGNMENT_PLACE = {"symbol": 1, "entrez": 4}
_NO_GENE = {"", "-", "--", "---", "NA", "N/A", "null", "NULL", "--Control"}
_SEVERAL = re.compile(r"///|[,;|]")
_ACCESSION = re.compile(r"([A-Z]{1,2}|[NX][MR]_)\d{5,9}(\.\d+)?")


def _distinct(names: Iterable[str]) -> str | None:
    return (
        "///".join(dict.fromkeys(name for raw in names if (name := raw.strip(' \r"')) not in _NO_GENE))
        or None
    )


def _genes(cell: str, column: str, field: str) -> str | None:
    if column != "geneassignment":
        return _distinct(_SEVERAL.split(cell))
    place = _ASSIGNMENT_PLACE[field]
    transcripts = (transcript.split("//") for transcript in cell.split("///"))
    return _distinct(parts[place] for parts in transcripts if len(parts) > place)


def _suits(field: str, cells: list[str | None]) -> bool:
    """Columns such as ORF and GENE hold symbols on one platform, Entrez ids or prose on another."""
    filled = [cell for cell in cells if cell]
    numeric = sum(cell.partition("///")[0].isdecimal() for cell in filled)
    prose = sum(" " in cell for cell in filled)
    return (numeric if field == "entrez" else len(filled) - numeric - prose) > len(filled) / 2


def _annotation(table: bytes) -> pd.DataFrame | None:
    rows = text_rows(table)
    names = [re.sub(r"[^a-z]", "", name.lower()) for name in next(rows, [])]
    known = {"id"}.union(*_COLUMNS.values())
    places = {name: names.index(name) for name in known.intersection(names)}
    if "id" not in places:
        return None
    kept = [[row[place] if place < len(row) else "" for place in places.values()] for row in rows]
    columns = {name: [row[at] for row in kept] for at, name in enumerate(places)}
    found = {}
    for field, choices in _COLUMNS.items():
        options = (
            [_genes(cell, name, field) for cell in columns[name]] for name in choices if name in columns
        )
        if cells := next((cells for cells in options if _suits(field, cells)), None):
            found[field] = cells
    if not found:
        return None
    index = pd.Index([feature.strip() for feature in columns["id"]], name="feature", dtype="str")
    annotation = pd.DataFrame(found, index=index).reindex(columns=list(_COLUMNS)).astype("str")
    return annotation[~index.duplicated()]


def read_annotation(path: Path, platform: str | None = None) -> pd.DataFrame | None:
    """Return `symbol`, `entrez` and `genbank` by probe, or None if the platform's table has none of them.

    Several genes of one probe are joined by "///". Without a `platform`, the file's first is read.
    """
    for record in records(path):
        if record.kind in ("ANNOTATION", "PLATFORM"):
            accession = record.accession or record.attributes.get("platform", [platform])[0]
            if platform in (None, accession):
                return _annotation(record.tables[0][1]) if record.tables else None
    raise InputError(f"{path} has no table for {platform or 'a platform'}. Delete it and fetch it again.")


def identifier_annotation(table: bytes) -> pd.DataFrame:
    """Annotate a DataSet from its IDENTIFIER column, which holds a symbol or else a GenBank accession."""
    rows = [row[:2] for row in text_rows(table)][1:]
    identifiers = pd.Series({feature: _distinct([name]) for feature, name in rows}, dtype="str")
    is_accession = identifiers.str.fullmatch(_ACCESSION.pattern)
    columns = {
        "symbol": identifiers.mask(is_accession),
        "entrez": None,
        "genbank": identifiers.where(is_accession),
    }
    return pd.DataFrame(columns, dtype="str").rename_axis("feature")
