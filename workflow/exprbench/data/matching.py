"""Pair samples with the rows of a table that names them in one of its columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Ints
from exprbench.data.cells import folded, listed
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.raw_matrix import find_column

ACCESSION = r"(?i)(?:^|[^a-z])(GSM\d+)"
FILE_ENDING = re.compile(
    r"(?i)(\.(cel|bam|sam|txt|[ct]sv|tab|xlsx?|sf|rcc|gz|bz2|xz|fastq|fq|sorted|(genes|isoforms)\.results)"
    r"|[._](htseq|(raw_|read_|feature)?counts?|[fr]pkm|tpm|quant|abundance)|[._]?(aligned|readspergene)\..+)+$"
)


def _loose(name: str) -> str:
    """Undo what R (X1.a for 1-a), spreadsheets (7 for 007) and pipelines (dir/a.bam for a) do to names."""
    if accession := re.search(ACCESSION, name):
        return accession[1]
    if FILE_ENDING.search(name):
        name = FILE_ENDING.sub("", name.rpartition("/")[2])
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


def _pair_by_start(names: Sequence[str], cells: Sequence[str]) -> Ints:
    """Pair each name with the longest id that starts it, as a patient's starts a sample's barcode."""
    keys = [re.sub(r"[\W_]+", ".", folded(cell)) for cell in cells]
    ids = {key: at for at, key in reversed(list(enumerate(keys))) if re.search(r"\D.*\d", key)}
    rows = []
    for name in (re.sub(r"[\W_]+", ".", folded(name)) for name in names):
        starts = [name[: end.start()] for end in re.finditer(r"\.|(?<=\.\d\d)[a-z]\b", name)]
        rows.append(next((ids[start] for start in reversed(starts) if start in ids), -1))
    return np.array(rows, dtype=int)


def named_exactly(names: Sequence[str], table: pd.DataFrame | None) -> Bools:
    cells = set() if table is None else set(table.to_numpy().ravel()) - {""}
    return np.array([name in cells for name in names], dtype=bool)


def named_in(names: Sequence[str], table: pd.DataFrame) -> Bools:
    """Mark the names that occur in the one column of the table that has most of them."""
    found = [np.zeros(len(names), dtype=bool)]
    keys = pd.Index([_loose(folded(name)) for name in names])
    for at in range(0 if table.attrs.get("by_position") else table.shape[1]):
        cells = {folded(cell) for cell in table.iloc[:, at].unique() if 0 < len(cell) < 200}
        found.append(keys.isin(set(map(_loose, cells))))
    return max(found, key=np.sum)


def match_rows(ids: list[list[str]], table: pd.DataFrame, file: InputFile) -> tuple[Ints, int]:
    """Return each sample's first row in the table (-1 if it has none), and the column that names them.

    `ids` holds one or more ways of naming all the samples, such as by accession and by title.
    """
    columns = list(range(table.shape[1]))
    if file.settings.id_column not in (None, "none"):
        columns = [find_column(file, "id_column", list(table.columns))]

    def best(pair: Callable[[list[str], list[str]], Ints]) -> list[tuple[Ints, int]]:
        tried = [(pair(names, table.iloc[:, at].tolist()), at) for at in columns for names in ids]
        found = [len(set(rows) - {-1}) for rows, _ in tried]
        return [each for each, count in zip(tried, found, strict=True) if count == max(found) > 0]

    if not (matches := best(_pair) or best(_pair_by_start)):
        # Only a table that names nothing can be trusted to follow the matrix's order.
        naming = [name for name, cells in table.items() if cells.is_unique]
        advice = f"If its rows are in the matrix's order, set {file.setting('match', 'position')}."
        raise file.error(
            f"no column holds the matrix's sample names ({listed(ids[0], 3)}); the first has "
            f"{listed(table.iloc[:, 0], 3)}. {'Use the same names in both files.' if naming else advice}"
        )
    rows, column = matches[0]
    for other_rows, other in matches[1:]:
        if (other_rows != rows).any():
            raise file.error(
                f"both '{table.columns[column]}' and '{table.columns[other]}' could name the samples. "
                f"Choose one, as in {file.setting('id_column', table.columns[other])}."
            )
    return rows, column


def check_order(names: list[str], table: pd.DataFrame, file: InputFile) -> None:
    """Refuse to pair by position if the table gives the samples' own names in another order."""
    for heading, cells in table.items():
        rows = (_pair_by_start if (_pair(names, cells.tolist()) < 0).all() else _pair)(names, cells.tolist())
        if cells.is_unique and (rows >= 0).all() and (rows != np.arange(len(rows))).any():
            raise file.error(f"'{heading}' lists the samples in another order. Remove `match: position`.")
