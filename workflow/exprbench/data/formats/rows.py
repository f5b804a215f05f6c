"""Split text files and workbooks into rows of text cells, a block of rows at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa

from exprbench.data.formats.source import Source

CELLS = pa.list_(pa.string())
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_BLOCK_CHARACTERS = 2_000_000
_BLOCK_CELLS = 1_000_000
_SNIFFED_LINES = 100


def row_blocks(source: Source) -> Iterator[pa.ListArray]:
    """Yield all the rows of a file, blank ones too, so that they can be counted as the user sees them."""
    if source.suffix in WORKBOOKS:
        yield from _batched(_sheet_rows(source))
        return
    encoding = source.options.get("encoding", "utf-8-sig")
    try:
        with source.open() as stream, io.TextIOWrapper(stream, encoding=encoding) as text:
            yield from _batched(_arff_rows(text)) if source.suffix == ".arff" else _text_blocks(source, text)
    except UnicodeError:
        raise source.error(
            f"this is not {source.options.get('encoding', 'UTF-8')} text. Save it as UTF-8, or name its "
            f"encoding, as in {source.setting('encoding', 'cp1252')} (utf-16 for Excel's Unicode text)."
        ) from None
    except csv.Error as error:
        raise source.error(f"cannot be split into cells ({error}). Look for an unclosed quote.") from None


def check_line_count(source: Source, width: int) -> None:
    """Refuse a text file with too many rows of this width, at the speed of reading it."""
    if source.suffix not in WORKBOOKS:
        with source.open() as stream:
            lines = 0
            while chunk := stream.read(1 << 20):
                lines += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
                source.check_size(max(lines - _SNIFFED_LINES, 0), width - 1)  # not counting any titles


def _batched(rows: Iterator[list[str]]) -> Iterator[pa.ListArray]:
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row)
        if cells > _BLOCK_CELLS:
            yield pa.array(batch, CELLS)
            batch, cells = [], 0
    if batch:
        yield pa.array(batch, CELLS)


def _text_blocks(source: Source, text: IO[str]) -> Iterator[pa.ListArray]:
    lines = list(islice(text, _SNIFFED_LINES))
    delimiter = source.options.get("delimiter") or _find_delimiter(lines)
    block = "".join(lines) + text.read(_BLOCK_CHARACTERS) + text.readline()
    while block:
        plain = None if delimiter == " " or not delimiter.isascii() else _without_quotes(block, delimiter)
        if plain is None:
            yield from _batched(_csv_rows(chain(io.StringIO(block), text), delimiter))
            return
        yield _split(plain.encode(), delimiter.encode())
        block = text.read(_BLOCK_CHARACTERS) + text.readline()


def _split(text: bytes, delimiter: bytes) -> pa.ListArray:
    """Split unquoted lines without making an object for each cell."""
    text = text if text.endswith(b"\n") else text + b"\n"
    codes = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord(delimiter)))
    offsets = np.zeros(len(ends) + 1, dtype=np.int32)
    np.subtract(ends, np.arange(len(ends)), out=offsets[1:], casting="unsafe")
    content = pa.py_buffer(text.translate(None, delimiter + b"\n"))
    cells = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), content)
    return pa.ListArray.from_arrays(np.r_[0, np.flatnonzero(codes.take(ends) == ord("\n")) + 1], cells)


def _csv_rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _without_quotes(block: str, delimiter: str) -> str | None:
    """Return the lines unquoted if that changes no cell, as `_split` is many times faster than csv."""
    if '"' not in block:
        return block
    pieces = block.split('"')
    quoted = "".join(pieces[1::2])
    if len(pieces) % 2 == 0 or delimiter in quoted or "\n" in quoted or "" in pieces[2:-1:2]:
        return None
    return "".join(pieces)


def _find_delimiter(lines: list[str]) -> str:
    """Return the character that splits most lines alike. A comma loses ties, as it may be a decimal mark."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip() and line[0] not in "#!^"]
    alike = {}
    for delimiter in "\t;,|":
        counts = Counter(line.count(delimiter) for line in sample if delimiter in line)
        if counts and 2 * counts.total() >= len(sample):
            alike[delimiter] = max(counts.values())
    if "\t" in alike:
        return "\t"
    if alike:
        return max(alike, key=alike.__getitem__)
    return " " if sample and 2 * sum(" " in line for line in sample) > len(sample) else "\t"


def _arff_rows(text: IO[str]) -> Iterator[list[str]]:
    names = []
    for line in text:
        if attribute := re.match(r"""\s*@attribute\s+('[^']*'|"[^"]*"|\S+)""", line, re.IGNORECASE):
            names.append(attribute[1].strip("'\""))
        elif line.strip().lower() == "@data":
            break
    yield names
    yield from csv.reader((line for line in text if line[0] != "%"), quotechar="'", skipinitialspace=True)


def _sheet_rows(source: Source) -> Iterator[list[str]]:
    """Read the sheet that is named, or else the only one that holds more than notes."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.open() as stream:
            book = CalamineWorkbook.from_filelike(stream)
        names = book.sheet_names
        if "sheet" not in source.options and len(names) > 1:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            names = [sheet.name for sheet in sheets if sheet.height > 2 and sheet.width > 1] or names
        sheet = book.get_sheet_by_name(
            source.choose("sheet", names), load_merged_cells=source.suffix != ".ods"
        )
    except CalamineError as error:
        raise source.error(f"cannot be read as a workbook ({error}). Save it again.") from None
    source.check_size(sheet.height, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down the rows gives them all its value. One merged across may be a title.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left] = rows[top][left]
    for row in rows:
        yield [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
