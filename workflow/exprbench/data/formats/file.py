"""The files behind a key of the config: one file, or those of a folder, a pattern or an archive.

Imported while Snakemake parses, so it stays light.
"""

import bz2
import glob
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from exprbench.config.files import FileSettings
from exprbench.data.cells import folded
from exprbench.data.compression import GZIP_MAGIC
from exprbench.data.locations import local_path
from exprbench.errors import InputError, suggest

_DECOMPRESSORS: dict[str, Any] = {".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
# What Salmon and kallisto write in each sample's own folder.
FIXED_NAMES = ("quant.sf", "abundance.tsv")


def local_files(file: FileSettings) -> list[Path]:
    """Return the files in a folder or matching a pattern, or else the path itself, which may not exist."""
    path = Path(local_path(file))
    if path.is_dir():
        found = [each for name in FIXED_NAMES for each in path.glob(f"*/{name}*")] or list(path.iterdir())
    else:
        found = [] if path.exists() else [Path(each) for each in glob.glob(str(path))]  # noqa: PTH207
    return sorted(each for each in found if each.is_file() and not each.name.startswith(".")) or [path]


@dataclass(frozen=True)
class InputFile:
    """`name` is for messages, and `role` is the config's key. An archive's member is opened by `opener`."""

    path: Path
    name: str
    role: str
    settings: FileSettings = FileSettings.model_construct()  # noqa: RUF009
    opener: Callable[[], Any] | None = None

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def setting(self, key: str, value: object) -> str:
        """Return the YAML that sets an option of this file, for a message."""
        return f"`{self.role}: {{{'url' if self.settings.url else 'path'}: ..., {key}: {value}}}`"

    def choose(self, key: str, names: list[str]) -> str:
        """Return the sheet, column or object that an option names, or else the only one."""
        wanted = getattr(self.settings, key)
        if not names:
            raise self.error("the file is empty.")
        if wanted is None and len(names) > 1:
            raise self.error(f"say which to read, as in {self.setting(key, names[0])}. {suggest('', names)}")
        for name in names:
            if wanted is None or folded(name) == folded(wanted):
                return name
        raise self.error(f"there is no '{wanted}' for `{key}`. {suggest(wanted, names)}")

    @property
    def suffix(self) -> str:
        """The lower-case extension that gives the format, seen through any compression."""
        packed = self.path.suffix.lower() in (".gz", *_DECOMPRESSORS)
        return (self.path.with_suffix("") if packed else self.path).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[Any]:
        """Open the decompressed bytes. Browsers unpack gzip files and keep the name, so its mark decides."""
        with self._damage_reported(), self.opener() if self.opener else self.path.open("rb") as stream:
            decompress = _DECOMPRESSORS.get(self.path.suffix.lower(), lambda plain: plain)
            yield gzip.open(stream) if stream.peek(2).startswith(GZIP_MAGIC) else decompress(stream)  # noqa: SIM115

    def starts_with(self, *signatures: bytes) -> bool:
        with self.open() as stream:
            return stream.read(64).removeprefix(b"\xef\xbb\xbf").startswith(signatures)

    def members(self, opened: ExitStack) -> list["InputFile"]:
        """Return an archive's files, to be read in place while `opened` lasts, or else the file itself."""
        openers: dict[str, Any]
        with self._damage_reported():
            if self.path.suffix.lower() == ".zip":
                zipped = opened.enter_context(zipfile.ZipFile(self.path))
                openers = {m.filename: partial(zipped.open, m) for m in zipped.infolist() if m.file_size}
            elif self.suffix in (".tar", ".tgz"):
                tar = opened.enter_context(tarfile.open(self.path))  # noqa: SIM115
                openers = {m.name: partial(tar.extractfile, m) for m in tar if m.isfile()}
            else:
                return [self]
        names = sorted(name for name in openers if not Path(name).name.startswith("."))
        pattern = self.settings.member or "*"
        matching = [] if pattern in names else [name for name in names if fnmatch(name, pattern)]
        if self.role != "expression" or not matching:
            matching = [self.choose("member", names)]
        return [replace(self, path=Path(m), name=f"{self.name} ({m})", opener=openers[m]) for m in matching]

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (*_DAMAGE, RuntimeError) as error:  # the last is zipfile's, for a password
            raise self.error(f"cannot be read ({error}). Is it whole, and its extension right?") from None
