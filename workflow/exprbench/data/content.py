"""Tell a whole download from a challenge page or a cut file."""

import re
import zipfile
from pathlib import Path

from exprbench.data.compression import GZIP_MAGIC, unpacked
from exprbench.errors import InputError

_WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|div|h1)", re.I
)
_EDGE = 4096
# What files with these names hold near their start and their end, once unpacked.
_MARKS = {
    "_series_matrix.txt": (b"!Series_", b"!series_matrix_table_end"),
    "_family.soft": (b"^", b""),
    ".soft": (b"^", b"_table_end"),
    ".annot": (b"^", b"!platform_table_end"),
    "acc.cgi": (b"^", b"_table_end"),
    ".obo": (b"format-version", b""),
    ".parquet": (b"PAR1", b"PAR1"),
}


def _edges(path: Path) -> tuple[bytes, bytes]:
    """Reading to the end also checks a gzip file's checksum."""
    with unpacked(path) as file:
        head = tail = file.read(_EDGE)
        while chunk := file.read(1 << 20):
            tail = (tail + chunk[-_EDGE:])[-_EDGE:]
    return head, tail


def content_fault(path: Path, name: str) -> str | None:
    """Say why the file cannot be what its `name` promises, or return None."""
    name = name.lower()
    try:
        head, tail = _edges(path)
    except InputError:
        return "the gzip file is cut short or damaged"
    if not head.strip():
        return "the file is empty"
    if _WEB_PAGE.match(head):
        return "it is a web page, such as a login or a captcha, and not the file"
    if head.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer, and not the file"
    with path.open("rb") as file:
        if name.endswith(".gz") and file.read(2) != GZIP_MAGIC:
            return "it is not a gzip file"
    if name.endswith((".zip", ".xlsx")) and not zipfile.is_zipfile(path):
        return "the archive is cut short or damaged"
    plain = name.removesuffix(".gz")
    start, end = next((marks for suffix, marks in _MARKS.items() if plain.endswith(suffix)), (b"", b""))
    if start not in head:
        return "it does not start as such a file does"
    return None if end in tail else "it is cut short: its end marker is missing"
