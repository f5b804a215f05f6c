"""Hash the code behind a job, so that editing it reruns the job. Snakemake sees only the script."""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from exprbench.data.locations import DOWNLOADS
from exprbench.paths import PACKAGE

_LARGEST_HASHED = 50_000_000
_IMPORT = re.compile(
    r"^[ \t]*(?:from (exprbench[\w.]*) import (\([^)]*\)|.*)|import (exprbench[\w.]*))", re.M
)


@cache
def _source(module: str) -> str:
    """Return a module's text, or "" for a name that is no module."""
    path = PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _imports(module: str) -> set[str]:
    found = set()
    for package, names, whole in _IMPORT.findall(_source(module)):
        found |= {whole} if whole else {package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))}
    return {name for name in found if _source(name)}


def _outside_source(module: str) -> bytes:
    """Return the file of a user's own classifier."""
    spec = find_spec(module)
    return Path(spec.origin).read_bytes() if spec and spec.has_location and spec.origin else b""


@cache
def fingerprint(*modules: str) -> str:
    """Return a hash of these modules and of all that they import from the package."""
    ours = [module for module in modules if module.startswith("exprbench.")]
    if missing := [module for module in ours if not _source(module)]:
        raise ModuleNotFoundError(missing[0])
    reached: set[str] = set()
    pending = set(ours)
    while pending:
        reached |= pending
        pending = {name for module in pending for name in _imports(module)} - reached
    digest = sha256("".join(_source(module) for module in sorted(reached)).encode())
    for module in modules:
        if module not in ours:
            digest.update(_outside_source(module))
    return digest.hexdigest()[:16]


@cache
def _content_stamp(path: Path, size: int, modified: float) -> str:
    if size > _LARGEST_HASHED:
        return f"{size} bytes at {int(modified)}"
    return sha256(path.read_bytes()).hexdigest()[:16]


def input_stamp(paths: Iterable[str]) -> list[str]:
    """Identify the user's files, since Snakemake misses one that is replaced by an older one."""
    own = (Path(path) for path in paths if not path.startswith(DOWNLOADS))
    return [_content_stamp(path, path.stat().st_size, path.stat().st_mtime) for path in own if path.is_file()]


def fingerprint_files(*folders: Path) -> str:
    """Return a hash of every file in these folders, for code that is not only Python modules."""
    digest = sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
