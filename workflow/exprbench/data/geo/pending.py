"""Which of a GEO dataset's links must be made. Imported while Snakemake parses, so it stays light."""

import hashlib
from pathlib import Path

from exprbench.config.dataset import DatasetSettings
from exprbench.data.geo.addresses import geo_files, link_path
from exprbench.data.geo.header import choose_platform, read_header
from exprbench.data.locations import is_in_place
from exprbench.errors import InputError


def pending_links(settings: DatasetSettings, mirror: str | None) -> list[str]:
    """Return their roles. Whether counts are needed shows only once the series is here."""
    files = geo_files(settings)
    pending = {
        "series": not is_in_place(files["series"]),
        "annotation": "annotation" in files and _lacks_annotation(link_path(settings, "annotation"), mirror),
        "counts": "counts" not in files and not settings.expression and _needs_counts(settings),
    }
    return [role for role, is_pending in pending.items() if is_pending]


def record_no_annotation(link: Path, mirror: str | None) -> None:
    """Leave an empty file, and beside it a note of who was asked."""
    if not link.is_file():
        link.unlink(missing_ok=True)  # a dangling link would put the empty file in its target's place
        link.touch()
    link.with_suffix(".asked").write_text(_digest(mirror))


def _digest(mirror: str | None) -> str:
    """A mirror's address can hold a password."""
    return hashlib.sha256((mirror or "").encode()).hexdigest()


def _lacks_annotation(link: Path, mirror: str | None) -> bool:
    if not link.is_file():
        return True
    if link.stat().st_size:
        return False
    if (asked := link.with_suffix(".asked")).is_file():
        return asked.read_text() != _digest(mirror)
    # Who was asked is unknown, and a download folder must work offline: only a folder is asked again.
    return bool(mirror and Path(mirror).expanduser().is_dir())


def _needs_counts(settings: DatasetSettings) -> bool:
    try:
        header = read_header(link_path(settings, "series"))
        return header.needs_counts(choose_platform(header, str(settings.geo), settings.platform))
    except (FileNotFoundError, InputError):  # loading reports a bad file or platform
        return False
