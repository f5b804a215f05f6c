"""Point a dataset's links at the first of GEO's candidate files that exists."""

import logging
import os
from pathlib import Path

from exprbench.data.download import NotFound, download
from exprbench.data.geo.addresses import annotation_candidates, series_candidates
from exprbench.data.geo.header import choose_platform, read_header
from exprbench.data.locations import local_path
from exprbench.errors import Unreachable

logger = logging.getLogger(__name__)


def _by_hand(candidates: list[str], link: Path) -> str:
    listed = "".join(f"\n    {url}" for url in candidates)
    return f"To supply it by hand, save the first of these that exists as {link.absolute()}:{listed}"


def _link_first(candidates: list[str], link: Path, mirror: str | None) -> bool:
    """Only "not found" moves on, so a bad connection never changes which file a result rests on."""
    link.parent.mkdir(parents=True, exist_ok=True)
    for url in candidates:
        try:
            target = download(url, mirror)
        except NotFound as error:
            logger.info(error.reason)
        except Unreachable as error:
            raise Unreachable(error.reason, _by_hand(candidates, link)) from None
        else:
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(target.resolve(), link.parent.resolve()))
            return True
    return False


def fetch_series(study: str, link: Path, mirror: str | None = None) -> None:
    """Fetch the samples and values of a study such as "GSE781-GPL96" or "GDS507"."""
    geo, _, platform = study.partition("-")
    candidates = series_candidates(geo, platform)
    # All candidates hold the same values, so one that is already here will do.
    cached = [url for url in candidates if Path(local_path(url)).is_file()]
    if not _link_first(cached or candidates, link, mirror):
        hint = "" if platform or geo.startswith("GDS") else ", and add `platform` if it has several"
        raise Unreachable(
            f"Found no file for {study} {f'in the mirror {mirror}' if mirror else 'on GEO'}. "
            f"Check that the accession is right and public{hint}.",
            _by_hand(candidates, link),
        )


def fetch_annotation(study: str, series: Path, link: Path, mirror: str | None = None) -> None:
    """Fetch the annotation of the platform in the study's `series` file, or leave an empty file."""
    geo, _, platform = study.partition("-")
    header = read_header(series.resolve())
    platform = choose_platform(header, geo, platform)
    if header.is_sequenced(platform) or not _link_first(annotation_candidates(geo, platform), link, mirror):
        logger.info("There is no annotation for %s.", platform)
        link.touch()
