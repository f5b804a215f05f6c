"""Say which gene each feature measures."""

import re

import numpy as np
import pandas as pd

from exprbench.data.cells import MISSING_NUMBER, column_key, listed
from exprbench.data.formats.grid import find_column
from exprbench.data.formats.source import Source
from exprbench.data.record import Record
from exprbench.data.symbols import current_genes, id_kind
from exprbench.errors import suggest

# The headings, as `column_key` writes them, under which tables give each thing; the likeliest first.
ANNOTATION_COLUMNS = {
    "symbol": [
        *("symbol", "genesymbol", "genesymbols", "hgncsymbol", "hugosymbol", "hgnc", "genename"),
        *("externalgenename", "ilmngene", "gene", "orf"),
    ],
    "entrez": ["entrez", "entrezid", "entrezgeneid", "entrezgene", "geneid", "ensemblgeneid", "ensembl"],
    "genbank": ["genbank", "gbacc", "genbankaccession"],
}
ARRAY_PROBES = r".*_at$|ILMN_\d|A_\d+_P\d"
_SEVERAL = re.compile(r"\s*(?:///|[;,|])\s*")
# Newer Affymetrix tables list these beside the gene that hosts them.
_GUESTS = re.compile(r"(MIR|LOC|SNOR[AD])\d")
_PAIRED_IDS = re.compile(r"(ENSG\d{11})(?:\.\d+)?[_: ](?!at$|PAR_Y)|(\S+) \((?:\d+|ENSG[\d.]+)\)$")
_GENE_KINDS = ("symbol", "entrez", "ensembl")


def known_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return whichever of `symbol`, `entrez` and `genbank` a table has, under those names."""
    keys = [column_key(name) for name in table.columns]
    found = {}
    for name, headings in ANNOTATION_COLUMNS.items():
        if at := [keys.index(heading) for heading in headings if heading in keys]:
            found[name] = table.iloc[:, at[0]]
    return pd.DataFrame(found, index=table.index)


def annotation_for(ids: list[str], table: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Return a user's annotation table with a row for each feature, in order."""
    known = known_columns(table)
    if "symbol_column" in source.options:
        chosen = table.iloc[:, find_column(source, "symbol_column", list(table.columns))]
        known = known.drop(columns="entrez", errors="ignore").assign(symbol=chosen)
    elif not gives_genes(known):
        if table.shape[1] != 2:
            raise source.error(
                f"no column is called `symbol`. Name the one that gives the genes, as in "
                f"{source.setting('symbol_column', 'NAME')}. {suggest('symbol', table.columns)}"
            )
        known["symbol"] = table.iloc[:, 1]
    if source.options.get("match") == "position":
        if len(table) != len(ids):
            raise source.error(f"it has {len(table):,} rows, but the matrix has {len(ids):,} features.")
        return known.reset_index(drop=True)
    wanted = pd.Index(ids, dtype="str").str.lower()
    if "id_column" in source.options:
        columns = [find_column(source, "id_column", list(table.columns))]
    else:
        columns = list(range(table.shape[1]))
    keys = max((table.iloc[:, at].str.lower() for at in columns), key=lambda k: len(wanted.intersection(k)))
    if wanted.intersection(keys).empty:
        raise source.error(
            f"none of the matrix's features ({listed(ids, 3)}) is in this table. Is it for the same platform?"
        )
    known = known.set_axis(keys).reset_index(names="key").drop_duplicates().set_index("key")
    if known.index.has_duplicates:  # a row for each gene of a probe, as BioMart writes
        repeated = known.index.duplicated(keep=False)
        known = pd.concat([known[~repeated], known[repeated].groupby(level=0).agg("///".join)])
    return known.reindex(wanted).reset_index(drop=True)


def gives_genes(annotation: pd.DataFrame | None) -> bool:
    return annotation is not None and bool({"symbol", "entrez"} & set(annotation.columns))


def describe_features(
    ids: list[str], annotation: pd.DataFrame | None, meaning: str, record: Record
) -> pd.DataFrame:
    """Return `symbol`, `entrez`, `genbank` and `gene` for each feature, under names made unique.

    `annotation` has a row for each id, and `meaning` is the config's `features`.
    """
    table = pd.DataFrame(index=range(len(ids)), columns=["symbol", "entrez", "genbank"], dtype="str")
    if annotation is not None:
        table = annotation.reindex(columns=table.columns).astype("str").reset_index(drop=True)
        table = table.mask(table.apply(lambda column: column.str.lower().isin(MISSING_NUMBER)))
    names = _unique(ids, record)
    human = record.facts.get("organism", "") in ("", "Homo sapiens")
    genes = _from_annotation(table, human) if table[["symbol", "entrez"]].notna().any(axis=None) else None
    # A column headed "gene name" may hold descriptions, beside ids that are genes themselves.
    if genes is not None and genes["entrez"].notna().mean() < 0.1 and meaning != "probes":
        genes = None if id_kind(current_genes(ids)) in _GENE_KINDS else genes
    if genes is not None:
        record.facts["feature_ids"] = "annotated"
        genes["gene"] = genes["symbol"]
    else:
        genes = _from_ids(ids, meaning, human, record)
        genes["gene"] = genes["symbol"].fillna(pd.Series(names, dtype="str"))
    record.facts["symbols"] = {how: int(count) for how, count in genes["how"].value_counts().items()}
    for how, sentence in (("date", "were restored"), ("ambiguous date", "could each be several genes")):
        if dated := [names[at] for at in np.flatnonzero(genes["how"] == how)]:
            record.note(
                f"A spreadsheet turned gene symbols into dates. These {sentence}: {listed(dated, 30)}."
            )
    features = genes[["symbol", "entrez"]].assign(genbank=table["genbank"], gene=genes["gene"])
    return features.set_axis(pd.Index(names, dtype="str", name="feature"))


def _unique(ids: list[str], record: Record) -> list[str]:
    names, taken, copies = [], set[str](), dict[str, int]()
    for given in ids:
        name = base = given or "unnamed"
        while name in taken:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base}#{copies[base]}"
        taken.add(name)
        names.append(name)
    if copies:
        record.step(f"Numbered the repeats of {len(copies):,} feature ids, such as {listed(copies, 3)}.")
    return names


def _one_name(cell: str) -> str:
    """Return the gene in a cell, or "" if it lists several."""
    if not _SEVERAL.search(cell):
        return cell
    names = set(_SEVERAL.split(cell)) - {"", "---"}
    names = {name for name in names if not _GUESTS.match(name)} or names
    return names.pop() if len(names) == 1 else ""


def _gene_in_id(name: str) -> str:
    """TCGA writes TP53|7157, others TP53 (7157) or ENSG00000141510_TP53. TP53#2 is a second probe."""
    name = name.partition("|")[0].partition("#")[0]
    if paired := _PAIRED_IDS.match(name):
        return paired[1] or paired[2]
    return _one_name(name) if "///" in name else name


def _from_ids(ids: list[str], meaning: str, human: bool, record: Record) -> pd.DataFrame:
    names = [_gene_in_id(name) for name in ids]
    genes = current_genes(names)
    kind: str = "unknown" if meaning == "probes" else id_kind(genes)
    if meaning == "genes" and kind not in _GENE_KINDS:
        kind = "entrez" if (genes["how"] == "entrez").any() else "symbol"
    if not human and kind in _GENE_KINDS:
        kind = "other species"
    record.facts["feature_ids"] = kind
    genes = genes.reset_index(drop=True)
    if kind in _GENE_KINDS:
        return genes
    written = pd.Series(names, dtype="str").replace("", None) if kind == "other species" else np.nan
    if kind == "unknown":
        record.note(
            f"The feature ids ({listed(ids, 3)}) are not known as human genes, so each feature stands for a "
            "gene of its own. Methods that use GO or other platforms need an `annotation` table."
        )
    return pd.DataFrame({"symbol": written, "entrez": np.nan, "how": "unknown"}, genes.index, dtype="str")


def _from_annotation(table: pd.DataFrame, human: bool) -> pd.DataFrame:
    """An Entrez id outlasts renaming, so it goes before the symbol. An unknown symbol is kept as written."""
    symbols = pd.Series([_one_name(cell) for cell in table["symbol"].fillna("")], dtype="str")
    ids = pd.Series([_one_name(cell).removesuffix(".0") for cell in table["entrez"].fillna("")], dtype="str")
    by_symbol, by_id = current_genes(symbols.tolist()), current_genes(ids.tolist())
    other_species = not human or id_kind(by_symbol) == "other species"
    if id_kind(by_id) not in _GENE_KINDS and id_kind(by_symbol) == "symbol":  # the table's own numbering
        by_id, ids = by_symbol, ids.str.slice(0, 0)
    by_symbol, by_id = by_symbol.reset_index(drop=True), by_id.reset_index(drop=True)
    if other_species:
        by_symbol = by_symbol.assign(symbol=np.nan, entrez=np.nan, how="unknown").astype("str")
    genes = by_id.where(by_id["symbol"].notna(), by_symbol, axis=0)
    as_written = (genes["how"] != "ambiguous date") & (symbols != "")
    genes["symbol"] = genes["symbol"].fillna(symbols.where(as_written))
    genes["entrez"] = genes["entrez"].fillna(ids.where(ids.str.isdecimal()))
    return genes
