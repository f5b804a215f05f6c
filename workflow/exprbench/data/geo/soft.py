"""Walk through a SOFT file one record at a time, since a family file can be larger than memory.

GEOparse reads the metadata. Its table readers guess types, which would change ids such as 007 and NA.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from exprbench.data.compression import unpacked
from exprbench.errors import InputError

# Each attribute's values, in order, by its name without the record's prefix: {"title": ["..."]}.
Attributes = dict[str, list[str]]

_CHUNK = 1 << 20
_TABLE_BEGIN = re.compile(rb"\n!([a-z]+)_table_begin *=?(.*)\n", re.IGNORECASE)


def decode(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


class Record:
    """The lines from one `^KIND = ACCESSION` to the next."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._content = content + b"\n"
        self.path = path
        kind, _, accession = decode(self._content[: self._content.index(b"\n")]).partition("=")
        self.kind = kind.strip("^ \r").upper()
        self.accession = accession.strip()

    @cached_property
    def _parts(self) -> tuple[bytes, list[tuple[str, bytes]]]:
        content, position = self._content, 0
        outside, tables = [], []
        while begin := _TABLE_BEGIN.search(content, position):
            end = content.find(b"\n!" + begin[1] + b"_table_end", begin.end() - 1)
            if end < 0:
                raise InputError(
                    f"{self.path} is cut short in the table of {self.accession or 'its platform'}. "
                    "Delete it and fetch it again."
                )
            outside.append(content[position : begin.start()])
            tables.append((decode(begin[2]).strip(), content[begin.end() : end + 1]))
            position = end
        return b"".join([*outside, content[position:]]), tables

    @property
    def lines(self) -> list[str]:
        """The lines outside tables. Only LF ends a line: cells can hold carriage returns."""
        return decode(self._parts[0]).split("\n")

    @property
    def tables(self) -> list[tuple[str, bytes]]:
        """Each table's name and text. Only series tables have names."""
        return self._parts[1]

    @cached_property
    def attributes(self) -> Attributes:
        from GEOparse.GEOparse import parse_metadata

        return parse_metadata(self.lines)


def records(path: Path) -> Iterator[Record]:
    with unpacked(path) as file:
        buffer = bytearray()
        while chunk := file.read(_CHUNK):
            searched = max(len(buffer) - 1, 0)
            buffer += chunk
            # Looking for the rare byte alone is many times faster than looking for the pair.
            while (mark := buffer.find(b"^", searched + 1)) > 0:
                searched = mark
                if buffer[mark - 1 : mark] == b"\n":
                    yield Record(bytes(buffer[: mark - 1]), path)
                    del buffer[:mark]
                    searched = 0
        yield Record(bytes(buffer), path)


def text_rows(table: bytes) -> Iterator[list[str]]:
    """Yield the cells of each line, header first, as unquoted text."""
    return (line.split("\t") for line in decode(table).split("\n") if line.strip())
