"""Find a file's header beneath any titles, and line up the rows that follow with it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.arrays import Ints
from exprbench.data.formats.rows import row_blocks
from exprbench.data.formats.source import Source

_HEAD_ROWS = 200
_HEAD_CELLS = 200_000
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "c", "d", "s", "t"}


@dataclass
class Block:
    """Rows of equal width: their cells end to end, their numbers in the file, and their lengths there."""

    cells: pa.StringArray
    lines: Ints
    lengths: Ints


@dataclass
class Body:
    """`named` is False for the formats whose rows are samples without ids."""

    header: list[str]
    named: bool
    blocks: Iterator[Block]


def read_body(source: Source) -> Body:
    blocks = row_blocks(source)
    first = next(blocks, None)
    head = [] if first is None else _head(first)
    if not any(any(row) for row in head):
        raise source.error("the file is empty.")
    if next(cell for row in head for cell in row if cell).lower().startswith(("<!doctype", "<html")):
        raise source.error("this is a web page, not a table. Use the address of the raw file.")
    skipped = set(source.options.get("skip_rows", []))
    head = [[] if line in skipped else row for line, row in enumerate(head, 1)]
    at = source.options.get("header_row", 0) or _header_line(source, head)
    if at > len(head) or not any(head[at - 1]):
        raise source.error(f"row {at} is not a header. Correct `header_row`.")
    header, below = head[at - 1], [row for row in head[at:] if any(row)]
    # R's write.table leaves out the corner cell.
    if below and header[0] and all(len(row) == len(header) + 1 for row in below):
        header = ["", *header] if any(row[-1] for row in below) else header
    orange = len(below) > 2 and len(header) > 2 and set(below[0]) <= _ORANGE_TYPES
    start = at + 3 if orange else at + 1
    aligned = _aligned(source, chain([first], blocks), len(header), start, skipped)
    return Body(header, not orange and source.suffix != ".arff", aligned)


def _head(block: pa.ListArray) -> list[list[str]]:
    """Return any preamble, which in a GEO platform table is thousands of lines, and the first rows after."""
    preamble = int(np.argmax(pc.list_value_length(block).to_numpy() > 1))
    enough = max(int(np.searchsorted(block.offsets.to_numpy(), _HEAD_CELLS)) - preamble, 20)
    rows = block[: preamble + min(_HEAD_ROWS, enough)].to_pylist()
    return [[cell.strip() for cell in row] for row in rows]


def _header_line(source: Source, head: list[list[str]]) -> int:
    """Return the number of the first row that is about as full as the table beneath it."""
    if source.suffix == ".gct":
        return 3
    filled = [sum(map(bool, row)) for row in head]
    counts = Counter(count for count in filled if count > 1) or Counter([1])
    usual = max(counts, key=lambda count: (counts[count] * count, count))
    for line, row in enumerate(head, 1):
        count = filled[line - 1]
        cornerless = count == usual - 1 and len(row) > 1 and not row[0] and bool(row[-1])
        comment = bool(row) and row[0].startswith(("# ", "##", "!", "^"))
        if (2 * count > usual or cornerless) and not comment:
            return line
    raise source.error(f"no header was found. Give its row, as in {source.setting('header_row', 1)}.")


def _aligned(
    source: Source, blocks: Iterator[pa.ListArray], width: int, start: int, skipped: set[int]
) -> Iterator[Block]:
    seen = 0
    for rows in blocks:
        lines = np.arange(seen + 1, seen + 1 + len(rows))
        seen += len(rows)
        wanted = (lines >= start) & ~np.isin(lines, list(skipped))
        rows, lines = (rows, lines) if wanted.all() else (rows.filter(wanted), lines[wanted])
        lengths = pc.list_value_length(rows).to_numpy()
        for index in np.flatnonzero(lengths > width):
            cells = rows[index].as_py()
            if any(cell.strip() for cell in cells[width:]) and not cells[0].startswith("#"):
                raise misaligned(source, lines[index], lengths[index], width)
        if (lengths != width).any():
            rows = pc.list_slice(rows, 0, width, return_fixed_size_list=True)
        if len(rows):
            yield Block(rows.flatten().fill_null(""), lines, lengths)


def misaligned(source: Source, line: int, length: int, width: int) -> Exception:
    return source.error(
        f"row {line} has {length} cells but the header has {width}, so its values cannot be placed. "
        f"Correct the row, or leave it out with {source.setting('skip_rows', [int(line)])}."
    )
