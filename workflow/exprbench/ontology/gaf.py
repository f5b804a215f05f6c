"""Read GO annotations in GAF 2 format."""

import re
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from exprbench.data.compression import read_bytes
from exprbench.data.symbols import updated_symbols
from exprbench.errors import InputError

_COLUMNS = {
    "database": "f0",
    "symbol": "f2",
    "qualifier": "f3",
    "term": "f4",
    "evidence": "f6",
    "type": "f11",
    "taxon": "f12",
}
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:!.*\n|\s*\n)*")
_HUMAN = re.compile(r"(?i)(ncbi)?taxon:9606\b")


def read_gaf(path: Path) -> dict[str, list[str]]:
    """Map each term to its gene symbols, without NOT and ND rows. Human symbols are brought up to date."""
    content = read_bytes(path)
    header = _HEADER.match(content)
    try:
        table = csv.read_csv(
            pa.py_buffer(content).slice(header.end() if header else 0),
            csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            # Files merged from several groups have further headers among their rows.
            csv.ParseOptions(
                delimiter="\t",
                quote_char=False,
                invalid_row_handler=lambda row: "skip" if row.text.startswith("!") else "error",
            ),
            csv.ConvertOptions(
                include_columns=list(_COLUMNS.values()),
                column_types=dict.fromkeys(_COLUMNS.values(), pa.string()),
            ),
        )
    except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
        raise InputError(
            f"{path} is not a whole GAF file of 17 tab-separated columns ({str(error)[:120]})."
        ) from None
    rows = table.rename_columns(list(_COLUMNS)).to_pandas()
    rows = rows[~rows["qualifier"].str.contains("NOT") & (rows["evidence"] != "ND") & (rows["symbol"] != "")]
    # Files also list protein complexes and single transcripts, under names that are no gene's.
    rows = rows[~rows["type"].str.contains("complex") & (rows["database"] != "RNAcentral")]
    codes, distinct = rows["symbol"].factorize()
    symbols = distinct.tolist()
    if all(map(_HUMAN.match, rows["taxon"].unique())):
        symbols = list(updated_symbols(symbols).values())
    term_codes, terms = rows["term"].factorize()
    members: list[list[str]] = [[] for _ in range(len(terms))]
    for term, code in zip(term_codes.tolist(), codes.tolist(), strict=True):
        members[term].append(symbols[code])
    return dict(zip(terms.tolist(), members, strict=True))
