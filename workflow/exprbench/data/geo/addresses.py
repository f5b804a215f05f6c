"""Where GEO keeps its files. Imported while Snakemake parses, so it stays light.

Which files a series has shows only on asking, yet a rule's inputs must be known in advance. So a dataset
reads links with fixed names, and a job points each at the first candidate that exists.
"""

from exprbench.config.dataset import DatasetSettings
from exprbench.config.files import FileSettings
from exprbench.data.locations import DOWNLOADS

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


def study_name(settings: DatasetSettings) -> str:
    return "-".join(filter(None, [settings.geo, settings.platform]))


def geo_files(settings: DatasetSettings) -> dict[str, FileSettings]:
    """Return the files that `read_geo` needs for a dataset, by role."""
    geo, study = str(settings.geo), study_name(settings)
    files = {"series": FileSettings(path=SERIES_LINK.format(study=study), sha256=settings.sha256)}
    if not settings.annotation:
        files["annotation"] = FileSettings(path=ANNOTATION_LINK.format(study=study))
    if settings.series_table and geo.startswith("GSE"):
        files["family"] = FileSettings(url=family_address(geo))
    return files
