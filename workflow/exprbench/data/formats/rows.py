"""Split text files and workbooks into rows of text cells, a block of rows at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from exprbench.data.formats.file import InputFile
from exprbench.data.formats.limits import check_size

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FIRST_ROWS = 6  # the first block has at least these, however long they are
_BLOCK_CHARACTERS = 1_500_000
_BLOCK_CELLS = 500_000
_LONGEST_LINE = 50_000_000


def row_blocks(file: InputFile) -> Iterator[pa.ListArray]:
    """Yield all the rows of a file, blank ones too, so that they can be counted as the user sees them."""
    # Sequencing vendors name their text files .xls.
    if file.suffix in _WORKBOOKS and file.starts_with(b"PK", b"\xd0\xcf"):
        yield from _batched(_sheet_rows(file))
        return
    encoding = file.settings.encoding
    try:
        with file.open() as stream, io.TextIOWrapper(stream, encoding=encoding or "utf-8-sig") as text:
            yield from _batched(_arff_rows(text)) if file.suffix == ".arff" else _text_blocks(file, text)
    except UnicodeError:
        raise file.error(
            f"this is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its "
            f"encoding, as in {file.setting('encoding', 'cp1252')} (utf-16 for Excel's Unicode text)."
        ) from None
    except csv.Error as error:
        raise file.error(f"cannot be split into cells ({error}). Look for an unclosed quote.") from None


def check_line_count(file: InputFile, width: int) -> None:
    """Refuse a text file with too many rows of this width at once, and not after minutes of parsing."""
    lines = -100  # for any titles
    with file.open() as stream:
        while file.suffix not in _WORKBOOKS and (chunk := stream.read(1 << 20)):
            lines += chunk.count(b"\n")
            check_size(file.name, max(lines, 0), width - 1)


def _batched(rows: Iterator[list[str]]) -> Iterator[pa.ListArray]:
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row) + 1
        if cells > _BLOCK_CELLS and len(batch) >= _FIRST_ROWS:
            yield pa.array(batch, pa.list_(pa.string()))
            batch, cells = [], 0
    if batch:
        yield pa.array(batch, pa.list_(pa.string()))


def _text_blocks(file: InputFile, text: IO[str]) -> Iterator[pa.ListArray]:
    """Rows stay lists, as readers that build columns are slow on wide files and hide a row cut short."""

    def read() -> str:
        block, rest = text.read(_BLOCK_CHARACTERS), text.readline(_LONGEST_LINE)
        if len(rest) == _LONGEST_LINE:
            raise file.error(f"a line is longer than the limit of {_LONGEST_LINE:,} characters.")
        return block + rest

    first = "".join(read() for _ in range(_FIRST_ROWS))
    delimiter = file.settings.delimiter or _find_delimiter(first.split("\n", 100)[:100])
    blocks = chain([first] if first else [], iter(read, ""))
    needless_quotes = re.compile(rf'"([^"\n{re.escape(delimiter)}]*)"(?!")')
    for block in blocks:
        plain = needless_quotes.sub(r"\1", block) if '"' in block else block
        if '"' in plain or delimiter == " ":
            lines = chain.from_iterable(map(io.StringIO, chain([block], blocks)))
            yield from _batched(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        else:
            rows = pc.split_pattern(pa.array(plain.split("\n"), pa.string()), delimiter)
            yield rows[:-1] if plain.endswith("\n") else rows


def _find_delimiter(lines: list[str]) -> str:
    """Return the character that splits most lines alike. A comma loses ties, as it may be a decimal mark."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip() and line[0] not in "#!^"]
    alike = {}
    for delimiter in "\t;,|":
        counts = Counter(line.count(delimiter) for line in sample if delimiter in line)
        if counts and 2 * counts.total() >= len(sample):
            alike[delimiter] = max(counts.values())
    if alike:
        return "\t" if "\t" in alike else max(alike, key=alike.__getitem__)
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


def _sheet_rows(file: InputFile) -> Iterator[list[str]]:
    """Read the sheet that is named, or else the only one that holds more than notes."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with file.open() as stream:
            book = CalamineWorkbook.from_filelike(stream)
        names = book.sheet_names
        if file.settings.sheet is None and len(names) > 1:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            names = [sheet.name for sheet in sheets if sheet.height > 2 and sheet.width > 1] or names
        sheet = book.get_sheet_by_name(file.choose("sheet", names), load_merged_cells=file.suffix != ".ods")
    except CalamineError as error:
        raise file.error(f"cannot be read as a workbook ({error}). Save it again.") from None
    check_size(file.name, sheet.height, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down the rows gives them all its value. One merged across may be a title.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left] = rows[top][left]
    for row in rows:
        yield [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
