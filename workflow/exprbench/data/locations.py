"""Where a file named in the config is on disk. Imported while Snakemake parses, so it stays light."""

import hashlib
import re
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from exprbench.config.files import FileSettings
from exprbench.errors import InputError
from exprbench.paths import RESOURCES

# A path, an https address or "bundled:NAME", alone or with its settings.
FileRef = str | FileSettings

DOWNLOADS = "resources/downloads"
_BUNDLED = "bundled:"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_ODD = re.compile(r"[^A-Za-z0-9._+=,@-]")
_LONGEST_NAME = 120


def _location(ref: FileRef) -> str:
    return ref.location if isinstance(ref, FileSettings) else str(ref).strip()


def address(ref: FileRef) -> str | None:
    """Return the https address of a file that must be downloaded, and None for a local one."""
    location = _location(ref)
    if not _SCHEME.match(location):
        return None
    if not re.match(r"(?i)https://[^/?#\[\]]+([/?#]|$)", location):
        raise InputError(f"Cannot download '{location}'. Give an address of the form https://HOST/PATH.")
    return location


def configured_sha256(ref: FileRef) -> str | None:
    return ref.sha256.lower() if isinstance(ref, FileSettings) and ref.sha256 else None


def _plain(name: str) -> str:
    return _ODD.sub("_", name)[-_LONGEST_NAME:]


def _safe_name(name: str, query: str = "") -> str:
    """Keep a plain name. Any other gets a hash in front, so that it stays unique and keeps its suffix."""
    if name.strip(".") and not query and not _ODD.search(name) and len(name) <= _LONGEST_NAME:
        return name
    digest = hashlib.sha256(f"{name}?{query}".encode()).hexdigest()[:10]
    return f"{digest}-{_plain(name)}"


def file_name(url: str) -> str:
    """Return the name that says what the file is. GEO's download page has it in the query."""
    parts = urlsplit(url)
    return unquote(parts.path.rpartition("/")[2]) or parse_qs(parts.query).get("file", [""])[0]


def local_path(ref: FileRef) -> str:
    """Return the path to read. An address maps to resources/downloads/HOST/PATH, and never outside it."""
    if url := address(ref):
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2].lower()
        *folders, name = (unquote(piece) for piece in parts.path.split("/"))
        names = [_safe_name(folder) for folder in (host, *folders) if folder]
        folder = "/".join([DOWNLOADS, *names])
        # A download folder may hold the file under the path's own name, even if that is empty.
        stored = f"{folder}/{_safe_name(name, parts.query)}"
        return stored if name or Path(stored).is_file() else stored + _plain(file_name(url))
    location = _location(ref)
    if location.startswith(_BUNDLED):
        return str(RESOURCES / location.removeprefix(_BUNDLED).lstrip("/"))
    return str(Path(location).expanduser()) if location.startswith("~/") else location


def mirror_folder(mirror: str | None) -> Path | None:
    """Return the config's `mirror` if it is a folder, and None if it is a web address or absent."""
    if not mirror or mirror.lower().startswith(("http://", "https://")):
        return None
    if not Path(mirror).expanduser().is_dir():
        raise InputError(f"`mirror` must be a folder or a web address, but there is no folder {mirror}.")
    return Path(mirror).expanduser()


def mirror_places(url: str, folder: Path) -> list[Path]:
    """Return where a mirror may keep a file. A copy of resources/downloads spells odd names its own way."""
    parts = urlsplit(url)
    literal = Path(parts.netloc.rpartition("@")[2] + unquote(parts.path))
    copied = folder / Path(local_path(url)).relative_to(DOWNLOADS)
    if not parts.query:
        return [copied] if ".." in literal.parts else [folder / literal, copied]
    digest, _, name = copied.name.partition("-")
    return [copied.with_name(f"{digest}-{ending}") for ending in (name or _plain(file_name(url)), "")]


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_in_place(ref: FileRef) -> bool:
    """Whether the file is on disk, with its configured sum if it has one."""
    path, expected = local_path(ref), configured_sha256(ref)
    return Path(path).is_file() and (not expected or sha256(path) == expected)


def verify(ref: FileRef) -> str:
    """Return the local file's sha256, which must equal the configured one if there is one."""
    path = local_path(ref)
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}.")
    found, expected = sha256(path), configured_sha256(ref)
    if expected and found != expected:
        fetched = path.startswith(DOWNLOADS)
        remedy = f"Delete {Path(path).resolve()} to download it again" if fetched else "Restore the file"
        raise InputError(
            f"{path} has sha256 {found}, but the config expects {expected}. {remedy}, or correct `sha256`."
        )
    return found
