"""Find a file's header beneath any titles, and line up the rows that follow with it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.arrays import Ints
from exprbench.data.cells import NUMERAL
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.layouts import MAGE_TAB
from exprbench.data.formats.limits import check_size
from exprbench.data.formats.rows import row_blocks
from exprbench.data.symbols import are_measured
from exprbench.errors import InputError

_HEAD_ROWS = 200
_HEAD_CELLS = 200_000
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "c", "d", "s", "t"}
ID_HEADING = re.compile(r"(?i)id$|id_|gene|probe|entrez|feature|sample|patient|name|clone|symbol")


class Block(NamedTuple):
    """Rows of equal width: their cells end to end, their numbers in the file, and their lengths there."""

    cells: pa.StringArray
    lines: Ints
    lengths: Ints


class Body(NamedTuple):
    """`above` and `head` are the rows before the header and the first after it.

    `named` is False for the formats whose rows are samples without ids.
    """

    above: list[list[str]]
    header: list[str]
    head: list[list[str]]
    named: bool
    blocks: Iterator[Block]


def read_body(file: InputFile) -> Body:
    blocks = row_blocks(file)
    first = next(blocks, None)
    rows = [] if first is None else _first_rows(first)
    if not any(any(row) for row in rows):
        raise file.error("the file is empty.")
    if next(cell for row in rows for cell in row if cell).lower().startswith(("<!doctype", "<html")):
        raise file.error("this is a web page, not a table. Use the address of the raw file.")
    rows = [[] if line in file.settings.skip_rows else row for line, row in enumerate(rows, 1)]
    at = file.settings.header_row or _header_line(file, rows)
    if at > len(rows) or not any(rows[at - 1]):
        raise file.error(f"row {at} is not a header. Correct `header_row`.")
    header, below = rows[at - 1], [row for row in rows[at:] if any(row)]
    # R's write.table leaves out the corner cell.
    if below and header[0] and all(len(row) == len(header) + 1 for row in below):
        header = ["", *header] if any(row[-1] for row in below) else header
    orange = len(below) > 2 and len(header) > 2 and set(below[0]) <= _ORANGE_TYPES
    start = at + 3 if orange else at + 1
    if file.role == "expression" and not file.settings.header_row and (unwritten := _missing_header(header)):
        header, start = unwritten, at
    elif re.fullmatch(MAGE_TAB, header[0], re.I) and below and not any(map(NUMERAL.fullmatch, below[0])):
        if len(set(header)) < len(header):
            header[1:] = [f"{name}: {what}" for name, what in zip(header[1:], below[0][1:], strict=False)]
        start += 1
    head = [row + [""] * (len(header) - len(row)) for row in rows[start - 1 :] if any(row)]
    aligned = _aligned(file, chain([first], blocks), len(header), start)
    return Body(rows[: at - 1], header, head, not orange and file.suffix != ".arff", aligned)


def _first_rows(block: pa.ListArray) -> list[list[str]]:
    """Return any preamble, which in a GEO platform table is thousands of lines, and the first rows after."""
    preamble = int(np.argmax(pc.list_value_length(block).to_numpy() > 1))
    enough = max(int(np.searchsorted(block.offsets.to_numpy(), _HEAD_CELLS)) - preamble, 4)
    rows = block[: preamble + min(_HEAD_ROWS, enough)].to_pylist()
    return [[cell.strip() for cell in row] for row in rows]


def _header_line(file: InputFile, rows: list[list[str]]) -> int:
    """Return the number of the first row that is about as full as the table beneath it."""
    starts = [row[0] if row else "" for row in rows]
    if file.suffix == ".gct" or starts[0] in ("#1.2", "#1.3"):
        return 3
    if starts[0] == "TYPE" and "FEATURES" in starts:  # Agilent's files have two other tables first
        return starts.index("FEATURES") + 1
    filled = [sum(map(bool, row)) for row in rows]
    counts = Counter(count for count in filled if count > 1) or Counter([1])
    usual = max(counts, key=lambda count: (counts[count] * count, count))
    # One full row that starts with # is a header. Several are comments, as in cBioPortal's tables.
    hashed = sum(count == usual and start[:1] == "#" for start, count in zip(starts, filled, strict=True)) > 1
    for line, (row, count) in enumerate(zip(rows, filled, strict=True), 1):
        cornerless = count == usual - 1 and len(row) > 1 and not row[0] and bool(row[-1])
        comment = starts[line - 1].startswith(("#" if hashed else "# ", "##", "!", "^"))
        if (2 * count > usual or cornerless) and not comment:
            return line
    raise file.error(f"no header was found. Give its row, as in {file.setting('header_row', 1)}.")


def _missing_header(row: list[str]) -> list[str] | None:
    """Return the headings that STAR and HTSeq leave out, if this row holds values."""
    numeric = [bool(NUMERAL.fullmatch(cell)) for cell in row[1:]]
    if row[0] == "N_unmapped" and len(row) == 4:
        return ["gene", "unstranded", "stranded_first", "stranded_second"]
    if numeric in ([True], [False, True]) and row[0] and not (len(row) == 3 and row[1] == ""):
        named = ID_HEADING.search(row[0]) and not are_measured(row[:1])[0]
        return None if named else ["gene", *["gene_name"] * (len(row) - 2), "value"]
    return None


def _aligned(file: InputFile, blocks: Iterator[pa.ListArray], width: int, start: int) -> Iterator[Block]:
    seen = 0
    for rows in blocks:
        lines = np.arange(seen + 1, seen + 1 + len(rows))
        seen += len(rows)
        check_size(file.name, seen - start, width - 1)
        wanted = (lines >= start) & ~np.isin(lines, file.settings.skip_rows)
        rows, lines = (rows, lines) if wanted.all() else (rows.filter(wanted), lines[wanted])
        lengths = pc.list_value_length(rows).to_numpy()
        for index in np.flatnonzero(lengths > width):
            cells = rows[index].as_py()
            if any(cell.strip() for cell in cells[width:]) and not cells[0].startswith("#"):
                raise misaligned(file, lines[index], lengths[index], width)
        if (lengths != width).any():
            rows = pc.list_slice(rows, 0, width, return_fixed_size_list=True)
        if len(rows):
            yield Block(rows.flatten().fill_null(""), lines, lengths)


def misaligned(file: InputFile, line: int, length: int, width: int) -> InputError:
    return file.error(
        f"row {line} has {length} cells but the header has {width}, so its values cannot be placed. "
        f"Correct the row, or leave it out with {file.setting('skip_rows', [int(line)])}."
    )
