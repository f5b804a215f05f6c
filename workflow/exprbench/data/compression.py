"""Read a file that may be gzipped, whatever its name: browsers unpack downloads and keep the suffix."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from exprbench.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def unpacked(path: str | Path) -> Iterator[BufferedIOBase]:
    with Path(path).open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(
                f"{path} is cut short or damaged ({error}). Delete it and fetch it again."
            ) from None


def read_bytes(path: str | Path) -> bytes:
    with unpacked(path) as file:
        return file.read()
