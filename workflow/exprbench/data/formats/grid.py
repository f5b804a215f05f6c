"""A matrix file's cells, before it is known which way it lies or which cells are expression values."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.arrays import Bools, Floats, Ints
from exprbench.data.cells import MISSING_NUMBER, folded
from exprbench.data.formats.header import misaligned, read_body
from exprbench.data.formats.numbers import NumberParser
from exprbench.data.formats.rows import check_line_count
from exprbench.data.formats.source import Source
from exprbench.errors import suggest

_NUMERAL = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")
_ID_HEADING = re.compile(r"id$|id_|gene|probe|entrez|feature|sample|patient|name|clone")
# A file beyond either, in columns or bytes, may pass a size limit only after minutes of parsing.
_WIDE = 5000
_LARGE_FILE = 500_000_000


def _no_text() -> pd.DataFrame:
    return pd.DataFrame({"row": np.empty(0, int), "column": np.empty(0, int), "text": pd.array([], "str")})


@dataclass
class Grid:
    """Numbers, NaN where a cell is none, and a `row, column, text` table of the cells that hold text.

    `rows` and `columns` are the names, or None where the file has none. `corner` heads the row names,
    and `lines` are the rows' numbers in the file.
    """

    numbers: Floats
    rows: list[str] | None
    columns: list[str] | None
    text: pd.DataFrame = field(default_factory=_no_text)
    corner: str = ""
    lines: Ints | None = None

    def transposed(self) -> "Grid":
        text = self.text.rename(columns={"row": "column", "column": "row"})
        return Grid(self.numbers.T, self.columns, self.rows, text, self.corner)

    def words(self) -> pd.DataFrame:
        """Return the text cells that are no spelling of a missing value."""
        return self.text[~self.text["text"].str.lower().isin(MISSING_NUMBER)]

    def row_text(self, row: int) -> list[str]:
        """Return a row as text."""
        cells = ["" if np.isnan(number) else f"{number:.15g}" for number in self.numbers[row]]
        written = self.text[self.text["row"] == row]
        for column, text in zip(written["column"], written["text"], strict=True):
            cells[column] = text
        return cells

    def select_rows(self, kept: Bools) -> "Grid":
        if kept.all():
            return self
        text = self.text[kept[self.text["row"]]]
        text = text.assign(row=(np.cumsum(kept) - 1)[text["row"]])
        rows = None if self.rows is None else [name for name, k in zip(self.rows, kept, strict=True) if k]
        lines = None if self.lines is None else self.lines[kept]
        return Grid(self.numbers[kept], rows, self.columns, text, self.corner, lines)


def find_column(source: Source, key: str, names: list[str]) -> int:
    """Return the position of the column that an option names."""
    wanted = source.options[key]
    keys = [folded(name) for name in names]
    if folded(wanted) not in keys:
        raise source.error(f"there is no column '{wanted}' for `{key}`. {suggest(wanted, names)}")
    return keys.index(folded(wanted))


def text_grid(source: Source) -> Grid:
    """Read a text file or workbook."""
    body = read_body(source)
    width, parser = len(body.header), NumberParser(source)
    if width > _WIDE or source.path.stat().st_size > _LARGE_FILE:
        check_line_count(source, width)
    id_column: int | None = None
    numbers: list[Floats] = []
    texts, positions, lines, names, done = [], [], [], [], 0
    needed = width - next(i for i, name in enumerate(reversed(body.header)) if name)
    for block in body.blocks:
        if not numbers and body.named:
            id_column = _id_column(source, body.header, block.cells)
        wanted = pc.binary_length(block.cells).to_numpy().reshape(-1, width) > 0
        beyond = np.flatnonzero(_filled_beyond(block.cells, wanted, needed))
        if 0 < 2 * len(beyond) < len(wanted):
            length = np.flatnonzero(wanted[beyond[0]])[-1] + 1
            raise misaligned(source, block.lines[beyond[0]], length, needed)
        if id_column is not None:
            wanted[:, id_column] = False
            ids = block.cells.take(np.arange(id_column, len(block.cells), width))
            names += pc.utf8_trim_whitespace(ids).to_pylist()
        values = parser.parse(block.cells, wanted.ravel()).reshape(-1, width)
        places = np.flatnonzero(wanted & np.isnan(values))
        texts.append(pc.utf8_trim_whitespace(block.cells.take(places)))
        positions.append(done * width + places)
        for short in np.flatnonzero(block.lengths < needed):
            if not np.isnan(values[short]).all():
                raise misaligned(source, block.lines[short], block.lengths[short], width)
        if id_column is not None:
            values = np.delete(values, id_column, axis=1) if id_column else values[:, 1:]
        numbers.append(values)
        lines.append(block.lines)
        done += len(values)
        source.check_size(done, width)
    if not numbers:
        raise source.error("there are no rows beneath the header.")
    row, column = np.divmod(np.concatenate(positions), width)
    text = pd.DataFrame({"row": row, "column": column, "text": pa.chunked_array(texts).to_pandas()})
    text = text[~text["text"].isin(["", "NA"])]
    grid = Grid(np.concatenate(numbers), None, body.header, text, lines=np.concatenate(lines))
    if id_column is not None:
        grid.rows, grid.corner = names, body.header.pop(id_column)
        grid.text["column"] -= grid.text["column"] > id_column
    return grid


def _filled_beyond(cells: pa.StringArray, filled: Bools, named: int) -> Bools:
    """Mark the rows with something after the last named column, as when a row has slipped to the right."""
    rows, columns = np.nonzero(filled[:, named:])
    text = pc.utf8_trim_whitespace(cells.take(rows * filled.shape[1] + named + columns))
    return np.isin(np.arange(len(filled)), rows[pc.binary_length(text).to_numpy() > 0])


def _id_column(source: Source, header: list[str], cells: pa.StringArray) -> int | None:
    """Return the first column with anything in it, unless that only counts the rows or holds values."""
    if source.options.get("id_column") == "none":
        return None
    if "id_column" in source.options:
        return find_column(source, "id_column", header)
    width = len(header)

    def column(index: int) -> list[str]:
        taken = cells.take(np.arange(index, len(cells), width)[:200]).to_pylist()
        return [cell.strip() for cell in taken if cell.strip().lower() not in MISSING_NUMBER]

    def holds_names(index: int) -> bool:
        words = {cell for cell in column(index) if not _NUMERAL.fullmatch(cell)}
        return 2 * len(words) > min(len(cells) // width, 200)

    first = next((index for index in range(width) if column(index)), 0)
    own = column(first)
    if not all(map(_NUMERAL.fullmatch, own)) or _ID_HEADING.search(folded(header[first])):
        return first
    if not header[first]:
        counts = own in ([str(n + start) for n in range(len(own))] for start in (0, 1))
        if counts and first + 2 < width and holds_names(first + 1):
            header[first] = "index"
            return first + 1
        return first
    whole = all(map(str.isdecimal, own))
    if whole and (len(set(own)) == len(own) or source.options.get("sample_names") == "classes"):
        return first
    near_an_end = sorted({*range(min(width, 20)), *range(max(width - 20, 0), width)})
    return next(filter(holds_names, near_an_end), first if whole else None)


def frame_grid(source: Source, frame: pd.DataFrame) -> Grid:
    """Make a grid from a table with typed columns, as Parquet and R store them."""
    source.check_size(*frame.shape)
    frame = frame.set_axis([str(name).strip() for name in frame.columns], axis=1)
    columns = list(frame.columns)
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    rows = None if isinstance(frame.index, pd.RangeIndex) else as_text(frame.index.to_series()).tolist()
    corner = str(frame.index.name or "")
    chosen = source.options.get("id_column")
    if chosen == "none":
        rows = None
    elif chosen or (rows is None and columns and _may_name_rows(frame.iloc[:, 0])):
        at = find_column(source, "id_column", columns) if chosen else 0
        rows, corner = as_text(frame.iloc[:, at]).tolist(), columns.pop(at)
        frame = frame.iloc[:, np.arange(frame.shape[1]) != at]
        del numeric[at]
    numbers = np.full(frame.shape, np.nan)
    numbers[:, numeric] = frame.iloc[:, numeric].to_numpy(dtype=np.float64, na_value=np.nan)
    texts, parser = [_no_text()], NumberParser(source)
    for at in np.flatnonzero(np.logical_not(numeric)).tolist():
        cells = as_text(frame.iloc[:, at]).to_numpy(dtype=object)
        numbers[:, at] = parser.parse(pa.array(cells, pa.string()), cells != "")
        worded = np.flatnonzero(np.isnan(numbers[:, at]) & (cells != ""))
        texts.append(pd.DataFrame({"row": worded, "column": at, "text": pd.array(cells[worded], "str")}))
    return Grid(numbers, rows, columns, pd.concat(texts), corner)


def _may_name_rows(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return bool(_ID_HEADING.search(folded(column.name))) and (column.dropna() % 1 == 0).all()
    return True


def as_text(column: pd.Series) -> pd.Series:
    """Return a column as trimmed text, with whole numbers written without a point and "" where missing."""
    text = column.astype(object).where(column.notna(), "").astype("str").str.strip()
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text
