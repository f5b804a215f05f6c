"""Where GEO keeps its files. Imported while Snakemake parses, so it stays light.

Which files a series has shows only on asking, yet a rule's inputs must be known in advance. So a dataset
reads links with fixed names, and a job points each at the first candidate that exists.
"""

from collections.abc import Mapping
from typing import Any

from exprbench.data.locations import DOWNLOADS, FileRef

ROOT = "https://ftp.ncbi.nlm.nih.gov/geo"
LINKS = f"{DOWNLOADS}/geo"
SERIES_LINK = LINKS + "/{study}.series.gz"
ANNOTATION_LINK = LINKS + "/{study}.annotation.gz"
_FOLDERS = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}


def _folder(accession: str) -> str:
    kind, number = accession[:3], accession[3:]
    return f"{ROOT}/{_FOLDERS[kind]}/{kind}{number[:-3]}nnn/{accession}"


def family_address(series: str) -> str:
    return f"{_folder(series)}/soft/{series}_family.soft.gz"


def series_candidates(geo: str, platform: str | None) -> list[str]:
    """The files that may hold the samples and values, smallest first."""
    if geo.startswith("GDS"):
        return [f"{_folder(geo)}/soft/{geo}.soft.gz"]
    names = [f"{geo}-{platform}", geo] if platform else [geo]
    return [*(f"{_folder(geo)}/matrix/{name}_series_matrix.txt.gz" for name in names), family_address(geo)]


def annotation_candidates(geo: str, platform: str) -> list[str]:
    """The files that may map probes to genes: NCBI's annotation, then the submitter's table."""
    annot = f"{_folder(platform)}/annot/{platform}.annot.gz"
    return [annot] if geo.startswith("GDS") else [annot, family_address(geo)]


def geo_files(spec: Mapping[str, Any]) -> dict[str, FileRef]:
    """Return the files that `read_geo` needs for a dataset's config, by role."""
    study = "-".join(filter(None, [spec["geo"], spec.get("platform")]))
    series = SERIES_LINK.format(study=study)
    files: dict[str, FileRef] = {
        "series": {"path": series, "sha256": spec["sha256"]} if spec.get("sha256") else series
    }
    if not spec.get("annotation"):
        files["annotation"] = ANNOTATION_LINK.format(study=study)
    if spec.get("series_table") and spec["geo"].startswith("GSE"):
        files["family"] = family_address(spec["geo"])
    return files
