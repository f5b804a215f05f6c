"""Point a dataset's links at the first of GEO's candidate files that exists."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from exprbench.config.dataset import DatasetSettings
from exprbench.data.download import NotFound, download, listing, lock_for
from exprbench.data.geo import addresses
from exprbench.data.geo.addresses import link_path
from exprbench.data.geo.header import choose_platform, read_header, supplementary_advice, wrong_platform
from exprbench.data.geo.pending import pending_links, record_no_annotation
from exprbench.data.locations import local_path, sha256, verify
from exprbench.errors import InputError, Unreachable

logger = logging.getLogger(__name__)


def fetch_geo(settings: DatasetSettings, mirror: str | None) -> None:
    """Make the dataset's links: to its series, then to whatever the series turns out to need."""
    series = link_path(settings, "series")
    with lock_for(series):
        series.parent.mkdir(parents=True, exist_ok=True)
        if "series" in pending_links(settings, mirror):
            _fetch_series(settings, series, mirror)
        for role in pending_links(settings, mirror):
            fetch = _fetch_counts if role == "counts" else _fetch_annotation
            fetch(settings, link_path(settings, role), mirror)


def _by_hand(urls: list[str], link: Path) -> str:
    listed = "".join(f"\n    {url}" for url in urls)
    return f"To supply it by hand, save the first of these that exists as {link.absolute()}:{listed}"


@contextmanager
def _suggesting(remedy: str) -> Iterator[None]:
    try:
        yield
    except Unreachable as error:
        raise Unreachable(error.reason, remedy) from None


def _find(url: str, mirror: str | None, *, insist: bool = False) -> Path | None:
    try:
        return download(url, mirror, insist=insist)
    except NotFound as error:
        logger.info(error.reason)
        return None


def _point(link: Path, target: Path) -> None:
    new = link.with_name(f".{uuid4().hex}.part")
    new.symlink_to(os.path.relpath(target.resolve(), link.parent.resolve()))
    new.replace(link)


def _is_here(url: str) -> bool:
    return Path(local_path(url)).is_file()


def _series_files(geo: str, platform: str | None, mirror: str | None) -> Iterator[Path]:
    """Yield the candidates that exist. All hold the same values, so any that are here come first."""
    *matrices, soft = candidates = addresses.series_candidates(geo, platform)
    found = False
    for url in sorted(candidates, key=lambda url: not _is_here(url)):
        if url == soft and matrices and not found and not _is_here(soft):
            # The family file can be gigabytes, so see first whether the right matrix was asked for.
            names = listing(f"{addresses.folder_address(geo)}matrix/", mirror)
            platforms = re.findall(r"-(GPL\d+)_series_matrix", " ".join(names))
            if platforms and not (platform and (mirror or platform in platforms)):  # mirrors are partial
                raise wrong_platform(geo, platform, platforms)
            for listed in (matrix for matrix in matrices if matrix.rpartition("/")[2] in names):
                yield download(listed, mirror, insist=True)
        if file := _find(url, mirror):
            found = True
            yield file


def _fetch_series(settings: DatasetSettings, link: Path, mirror: str | None) -> None:
    """A pinned sum may be that of any candidate: its author may have had another one at hand."""
    geo, platform, pin = str(settings.geo), settings.platform, settings.sha256
    if link.is_file() and not link.is_symlink():  # supplied by hand, so never replaced
        verify(addresses.geo_files(settings)["series"])
    by_hand = _by_hand(addresses.series_candidates(geo, platform), link)
    mismatches = []
    try:
        for file in _series_files(geo, platform, mirror):
            if not pin or (found := sha256(file)) == pin.lower():
                return _point(link, file)
            mismatches.append(f"{file} has sha256 {found}")
    except Unreachable as error:
        if not mismatches:
            raise Unreachable(error.reason, by_hand) from None
        logger.info(error.reason)
    if mismatches:
        raise InputError(
            f"{' and '.join(mismatches)}, but the config expects {pin}. Delete the file to download it "
            "again, or correct `sha256` if GEO has revised it."
        )
    hint = "" if platform or geo.startswith("GDS") else ", and add `platform` if it has several"
    raise Unreachable(
        f"Found no file for {addresses.study_name(settings)} {_place(mirror)}. "
        f"Check that the accession is right and public{hint}.",
        by_hand,
    )


def _place(mirror: str | None) -> str:
    return "in the mirror" if mirror else "on GEO"


def _annot_file(platform: str, mirror: str | None) -> Path | None:
    """NCBI's annotation differs from the submitter's, so a passing "not found" must not decide."""
    url = addresses.annot_address(platform)
    if file := _find(url, mirror, insist=True):
        return file
    is_listed = f"{platform}.annot.gz" in listing(url.removesuffix(f"{platform}.annot.gz"), mirror)
    return download(url, mirror) if is_listed else None


def _submitted_table(geo: str, platform: str, mirror: str | None) -> Path | None:
    """The family file repeats the platform's table among all its samples, so it is the last resort."""
    alone, family = addresses.platform_address(platform), addresses.family_address(geo)
    if _is_here(family) and not _is_here(alone):
        return download(family)
    try:
        return _find(alone, mirror) or _find(family, mirror)
    except Unreachable:  # NCBI may answer a query with a challenge page
        if file := _find(family, mirror):
            return file
        raise


def _fetch_annotation(settings: DatasetSettings, link: Path, mirror: str | None) -> None:
    geo, header = str(settings.geo), read_header(link_path(settings, "series").resolve())
    platform, file = choose_platform(header, geo, settings.platform), None
    if not header.is_sequenced(platform):
        with _suggesting(
            _by_hand([addresses.annot_address(platform), addresses.platform_address(platform)], link)
        ):
            file = _annot_file(platform, mirror)
            if not file and geo.startswith("GSE"):
                file = _submitted_table(geo, platform, mirror)
    if file:
        _point(link, file)
    else:
        logger.info("There is no annotation for %s.", platform)
        record_no_annotation(link, mirror)


def _fetch_counts(settings: DatasetSettings, link: Path, mirror: str | None) -> None:
    """NCBI adds counts as time goes on, so their absence is not recorded."""
    url = addresses.counts_address(str(settings.geo))
    advice = supplementary_advice(read_header(link_path(settings, "series")).supplementary)
    with _suggesting(f"{_by_hand([url], link)}\nOr do without NCBI's counts. {advice}"):
        file = _find(url, mirror, insist=True)
    if not file:
        raise Unreachable(
            f"{settings.geo} has an empty matrix, as is usual for RNA-seq, and there are no counts by NCBI "
            f"for it {_place(mirror)}.",
            advice,
        )
    _point(link, file)
