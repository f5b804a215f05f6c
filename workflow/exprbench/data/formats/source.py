"""An input file together with the user's options for reading it."""

import bz2
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from exprbench.data.cells import folded
from exprbench.data.compression import unpacked
from exprbench.errors import InputError, suggest

MAX_SAMPLES = 20_000
MAX_FEATURES = 1_000_000
MAX_VALUES = 600_000_000

_DECOMPRESSORS: dict[str, Any] = {".bz2": bz2.open, ".xz": lzma.open}


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuse a matrix that is too large whichever way it lies."""
    short, long = sorted((rows, columns))
    if short > MAX_SAMPLES or long > MAX_FEATURES or short * long > MAX_VALUES:
        raise InputError(
            f"{name}: it has at least {rows:,} rows by {columns:,} columns, which is beyond the limits of "
            f"{MAX_SAMPLES:,} samples, {MAX_FEATURES:,} features and {MAX_VALUES:,} values. "
            "Supply a part of it."
        )


@dataclass(frozen=True)
class Source:
    """`name` is the file as the user wrote it, and `role` the config key that names it."""

    path: Path
    name: str
    role: str
    options: Mapping[str, Any]

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def setting(self, key: str, value: object) -> str:
        """Return the YAML that sets an option of this file, for a message."""
        return f"`{self.role}: {{{'url' if '://' in self.name else 'path'}: ..., {key}: {value}}}`"

    def choose(self, key: str, names: list[str]) -> str:
        """Return the sheet, member or object that an option names, or else the only one."""
        if key not in self.options:
            if len(names) == 1:
                return names[0]
            if not names:
                raise self.error("the file is empty.")
            raise self.error(f"say which to read, as in {self.setting(key, names[0])}. {suggest('', names)}")
        for name in names:
            if folded(name) == folded(self.options[key]):
                return name
        raise self.error(f"there is no {key} '{self.options[key]}'. {suggest(self.options[key], names)}")

    @property
    def suffix(self) -> str:
        """The lower-case extension that gives the format, seen through any compression."""
        inner = self.path
        if inner.suffix.lower() == ".zip":
            with self._damage_reported(), zipfile.ZipFile(inner) as archive:
                inner = Path(self._member(archive))
        packed = inner.suffix.lower() in (".gz", *_DECOMPRESSORS)
        return (inner.with_suffix("") if packed else inner).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes."""
        with self._damage_reported(), ExitStack() as stack:
            name = self.path
            stream: Any = stack.enter_context(unpacked(name))
            if name.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                member = self._member(archive)
                name, stream = Path(member), stack.enter_context(archive.open(member))
            if name.suffix.lower() in _DECOMPRESSORS:
                stream = stack.enter_context(_DECOMPRESSORS[name.suffix.lower()](stream))
            yield stream

    def check_size(self, rows: int, columns: int) -> None:
        check_size(self.name, rows, columns)

    def _member(self, archive: zipfile.ZipFile) -> str:
        files = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        return self.choose("member", files)

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise self.error(f"cannot be read ({error}). Is it whole, and its extension right?") from None
