"""Which files are still to be fetched. Imported while Snakemake parses, so it stays light."""

import re
from collections.abc import Iterable
from pathlib import Path

from exprbench.data.geo.addresses import ANNOTATION_LINK, LINKS, SERIES_LINK
from exprbench.data.locations import DOWNLOADS, FileRef, address, configured_sha256, local_path, verify


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, names)) or "(?!)"


def _is_missing(path: str) -> bool:
    return not Path(path).is_file()


class Downloads:
    """The files of an experiment that come from the web, and wildcard patterns for the missing ones.

    Snakemake deletes a job's output before it runs the job again. A file that is already here therefore
    matches no rule, and nothing that Snakemake counts as a reason to rerun can touch it.
    """

    def __init__(self, refs: Iterable[FileRef]) -> None:
        # Of two mentions of one file, the one with a sum comes last and wins.
        self._all = sorted(refs, key=lambda ref: bool(configured_sha256(ref)))
        self.refs = {local_path(ref): ref for ref in self._all if local_path(ref).startswith(f"{DOWNLOADS}/")}

    def drop_dangling_links(self) -> None:
        """Users delete a file to fetch it again, and Snakemake stops at the link that led to it."""
        for path in map(Path, self.refs):
            if path.is_symlink() and not path.exists() and path.parent == Path(LINKS):
                path.unlink(missing_ok=True)

    def verify_present(self) -> None:
        for ref in self._all:
            if configured_sha256(ref) and not _is_missing(local_path(ref)):
                verify(ref)

    def _studies(self, link: str) -> dict[str, str]:
        names = {path.removeprefix(f"{LINKS}/").partition(".")[0]: None for path in self.refs}
        return {name: link.format(study=name) for name in names if link.format(study=name) in self.refs}

    @property
    def missing_files(self) -> str:
        paths = (path for path, ref in self.refs.items() if address(ref) and _is_missing(path))
        return _any_of(path.removeprefix(f"{DOWNLOADS}/") for path in paths)

    @property
    def missing_series(self) -> str:
        return _any_of(study for study, path in self._studies(SERIES_LINK).items() if _is_missing(path))

    @property
    def missing_annotations(self) -> str:
        """An empty file says that none was found. It stays with its rule, so another mirror is asked anew."""
        paths = self._studies(ANNOTATION_LINK).items()
        return _any_of(study for study, path in paths if _is_missing(path) or not Path(path).stat().st_size)
