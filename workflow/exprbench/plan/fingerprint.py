"""Identify the code, libraries and files behind a job, so that a change in any of them reruns it."""

import platform
import re
import sys
import sysconfig
import tomllib
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from exprbench.data import locations
from exprbench.paths import PACKAGE, ROOT

_LIBRARIES = "snakemake numpy scipy pandas scikit-learn numba goatools GEOparse matplotlib"
_LARGEST_HASHED = 50_000_000
_IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w., ]+))", re.M)


@cache
def versions() -> dict[str, str]:
    project = ROOT / "pyproject.toml"  # a checkout need not be installed
    own = tomllib.loads(project.read_text("utf-8"))["project"]["version"] if project.is_file() else None
    found = {name: version(name) for name in _LIBRARIES.split()}
    return {"python": platform.python_version(), "exprbench": own or version("exprbench")} | found


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


@cache
def _imported_names(path: Path) -> set[str]:
    """Return every dotted name that a file may import, inside its functions too."""
    found = set()
    for package, names, modules in _IMPORT.findall(_text(path)):
        found |= {package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))} if package else set()
        found |= set(re.findall(r"[\w.]+", modules))
    return found


@cache
def _our_files(module: str) -> list[Path]:
    """Return a module's file, and the templates that it may load from the folder beside it."""
    stem = PACKAGE.parent.joinpath(*module.split("."))
    files = [path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()]
    return files + (sorted(stem.parent.glob("templates/*")) if files else [])


@cache
def _their_files(top: str, even_installed: bool) -> list[Path]:
    """Return all the Python files of someone else's module or package."""
    if top in ("", "__main__") or top in sys.stdlib_module_names:
        return []
    spec = find_spec(top)
    places = [] if spec is None else list(spec.submodule_search_locations or filter(None, [spec.origin]))
    installed = tuple(sysconfig.get_path(kind) for kind in ("purelib", "platlib"))
    paths = (Path(place) for place in places if even_installed or not place.startswith(installed))
    return sorted(file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path]))


@cache
def fingerprint(*modules: str) -> str:
    """Return a hash of these modules, and of all that they import from exprbench or from the user's code."""
    reached: set[Path] = set()
    for module in modules:
        top = module.partition(".")[0]
        pending = set(_our_files(module) if top == "exprbench" else _their_files(top, True))
        if top != "exprbench" and not _their_files(top, False):  # a library: its own files will do
            reached, pending = reached | pending, set()
        while pending:
            reached |= pending
            names = {name for path in pending if path.suffix == ".py" for name in _imported_names(path)}
            ours = {name for name in names if name.startswith("exprbench.")}
            pending = {file for name in ours for file in _our_files(name)}
            if top != "exprbench":
                tops = {name.partition(".")[0] for name in names} - {"exprbench"}
                pending |= {file for name in tops for file in _their_files(name, False)}
            pending -= reached
    return sha256("".join(sorted(map(_text, reached))).encode()).hexdigest()[:16]


@cache
def _sha256(path: Path, size: int, changed: int) -> str:
    return locations.sha256(path)


def checksum(path: str | Path) -> str:
    status = Path(path).stat()
    return _sha256(Path(path).resolve(), status.st_size, status.st_ctime_ns)


def file_stamp(path: str | Path) -> str:
    """Identify a file by its content, since Snakemake misses one that is replaced by an older one."""
    if not Path(path).is_file():
        return "absent"
    status = Path(path).stat()
    return (
        checksum(path)
        if status.st_size <= _LARGEST_HASHED
        else f"{status.st_size} bytes at {int(status.st_mtime)}"
    )
