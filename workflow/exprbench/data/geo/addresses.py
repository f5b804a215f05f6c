"""Where GEO keeps its files. Imported while Snakemake parses, so it stays light.

Which files a series has shows only on asking. So a dataset reads links with fixed names, and fetching
points each at the first candidate that exists.
"""

from pathlib import Path

from exprbench.config.dataset import DatasetSettings
from exprbench.config.files import FileSettings
from exprbench.data.locations import DOWNLOADS

_FILES = "https://ftp.ncbi.nlm.nih.gov/geo"
_QUERIES = "https://www.ncbi.nlm.nih.gov/geo"
_FOLDERS = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}


def folder_address(accession: str) -> str:
    kind, number = accession[:3], accession[3:]
    return f"{_FILES}/{_FOLDERS[kind]}/{kind}{number[:-3]}nnn/{accession}/"


def family_address(series: str) -> str:
    return f"{folder_address(series)}soft/{series}_family.soft.gz"


def annot_address(platform: str) -> str:
    return f"{folder_address(platform)}annot/{platform}.annot.gz"


def platform_address(platform: str) -> str:
    return f"{_QUERIES}/query/acc.cgi?targ=self&acc={platform}&form=text&view=data"


def counts_address(series: str) -> str:
    name = f"{series}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    return f"{_QUERIES}/download/?type=rnaseq_counts&acc={series}&format=file&file={name}"


def series_candidates(geo: str, platform: str | None) -> list[str]:
    """The files that may hold the samples and values, smallest first."""
    if geo.startswith("GDS"):
        return [f"{folder_address(geo)}soft/{geo}.soft.gz"]
    names = [f"{geo}-{platform}", geo] if platform else [geo]
    matrices = [f"{folder_address(geo)}matrix/{name}_series_matrix.txt.gz" for name in names]
    return [*matrices, family_address(geo)]


def study_name(settings: DatasetSettings) -> str:
    return "-".join(filter(None, [settings.geo, settings.platform]))


def link_path(settings: DatasetSettings, role: str) -> Path:
    return Path(DOWNLOADS, "geo", f"{study_name(settings)}.{role}.gz")


def geo_files(settings: DatasetSettings) -> dict[str, FileSettings]:
    """Return the files that `read_geo` needs, by role. NCBI's counts are among them once they are here."""
    geo, counts = str(settings.geo), link_path(settings, "counts")
    files = {"series": FileSettings(path=str(link_path(settings, "series")), sha256=settings.sha256)}
    if not settings.annotation:
        files["annotation"] = FileSettings(path=str(link_path(settings, "annotation")))
    if not settings.expression and counts.is_file():
        files["counts"] = FileSettings(path=str(counts))
    if settings.series_table and geo.startswith("GSE"):
        files["family"] = FileSettings(url=family_address(geo))
    return files
