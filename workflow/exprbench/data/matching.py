"""Pair samples with the rows of a table that names them in one of its columns."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from exprbench.arrays import Ints
from exprbench.data.cells import folded, listed
from exprbench.data.formats.grid import find_column
from exprbench.data.formats.source import Source

ACCESSION = r"(?i)(?:^|[^a-z])(GSM\d+)"
_FILE_ENDING = re.compile(
    r"(\.(cel|bam|sam|txt|gz|fastq|fq|counts?|sorted|genes\.results)|[._]?(aligned|readspergene)\..+)+$"
)


def _loose(name: str) -> str:
    """Undo what R (X1.a for 1-a), spreadsheets (7 for 007) and pipelines (dir/a.bam for a) do to names."""
    if accession := re.search(ACCESSION, name):
        return accession[1]
    if _FILE_ENDING.search(name):
        name = _FILE_ENDING.sub("", name.rpartition("/")[2])
    name = re.sub(r"[\W_]+", ".", name.removesuffix(".0"))
    return re.sub(r"^x?0*(?=\d)", "", name)


def _pair(names: Sequence[str], cells: Sequence[str]) -> Ints:
    """Return each name's first position among the cells, or -1. A loose match must be the only one."""
    names, cells = [folded(name) for name in names], [folded(cell) for cell in cells]
    exact = {cell: at for at, cell in reversed(list(enumerate(cells))) if cell}
    rows = np.array([exact.get(name, -1) for name in names], dtype=int)
    if (rows < 0).any():
        taken = set(names)
        free = {cell: _loose(cell) for cell in exact if cell not in taken}
        lost = {at: _loose(names[at]) for at in np.flatnonzero(rows < 0)}
        in_cells, in_names = Counter(free.values()), Counter(lost.values())
        loose = {key: exact[cell] for cell, key in free.items() if in_cells[key] == in_names[key] == 1}
        for at, key in lost.items():
            rows[at] = loose.get(key, -1)
    return rows


def share_matched(names: Sequence[str], table: pd.DataFrame) -> float:
    """Return the share of the names that occur in the table, to tell which way a matrix lies."""
    some = names[:: len(names) // 500 + 1]
    if not some:
        return 0
    cells = {_loose(folded(cell)) for cell in pd.unique(table.to_numpy().ravel()) if len(cell) < 200}
    return sum(bool(name) and _loose(folded(name)) in cells for name in some) / len(some)


def match_rows(ids: list[list[str]], table: pd.DataFrame, source: Source) -> tuple[Ints, int]:
    """Return each sample's row in the table (-1 if it has none), and the column that names the samples.

    `ids` holds one or more ways of naming all the samples, such as by accession and by title.
    """
    if source.options.get("id_column", "none") == "none":
        columns = list(range(table.shape[1]))
    else:
        columns = [find_column(source, "id_column", list(table.columns))]
    tried = [(_pair(names, table.iloc[:, at].tolist()), at) for at in columns for names in ids]
    found = [len(set(rows) - {-1}) for rows, _ in tried]
    if max(found) == 0:
        raise source.error(
            f"no column holds the matrix's sample names ({listed(ids[0], 3)}); the first has "
            f"{listed(table.iloc[:, 0], 3)}. Use the same names in both files or, if the rows are "
            f"in the matrix's order, set {source.setting('match', 'position')}."
        )
    best = [pair for pair, count in zip(tried, found, strict=True) if count == max(found)]
    rows, column = best[0]
    for other_rows, other in best[1:]:
        if (other_rows != rows).any():
            raise source.error(
                f"both '{table.columns[column]}' and '{table.columns[other]}' could name the samples. "
                f"Choose one, as in {source.setting('id_column', table.columns[other])}."
            )
    keys = table.iloc[:, column].map(folded)
    repeated = keys.duplicated(keep=False) & keys.isin(keys.iloc[rows[rows >= 0]])
    if repeated.any():
        lines = keys.index[keys == keys[repeated].iloc[0]]
        raise source.error(
            f"sample '{table.iloc[:, column][lines[0]]}' is in rows {lines[0]} and {lines[1]}. "
            "Keep one row for each sample."
        )
    return rows, column
