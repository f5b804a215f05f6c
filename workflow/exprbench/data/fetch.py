"""The files that a dataset reads, and fetching them. Imported while Snakemake parses, so it stays light."""

from pathlib import Path

from exprbench.config.dataset import DatasetSettings
from exprbench.config.files import FileSettings
from exprbench.data.geo.addresses import counts_address, geo_files, link_path, series_candidates
from exprbench.data.geo.pending import pending_links
from exprbench.data.locations import address, is_in_place, local_path, mirror_folder, mirror_places


def input_files(settings: DatasetSettings) -> dict[str, FileSettings]:
    """Return every file that loading reads, by role. Fetching can add `geo_counts`."""
    from_geo = geo_files(settings) if settings.geo else {}
    return settings.files | {f"geo_{role}": file for role, file in from_geo.items()}


def files_to_fetch(settings: DatasetSettings, mirror: str | None) -> dict[str, FileSettings]:
    """Return the files from the web that are not here, or differ from their pin. This only reads the disk."""
    links = pending_links(settings, mirror) if settings.geo else []
    files = {f"geo_{role}": FileSettings(path=str(link_path(settings, role))) for role in links}
    return files | {
        role: file for role, file in input_files(settings).items() if address(file) and not is_in_place(file)
    }


def fetch_dataset(settings: DatasetSettings, mirror: str | None) -> None:
    """Fetch what is missing, from any number of threads. Raises `Unreachable` if a file cannot be had."""
    from exprbench.data.download import download
    from exprbench.data.geo.fetch import fetch_geo

    if settings.geo:
        fetch_geo(settings, mirror)
    for file in filter(address, input_files(settings).values()):
        download(file, mirror)


def missing_from_mirror(settings: DatasetSettings, mirror: str | None) -> Path | None:
    """Return a file that a mirror folder lacks, for a dry run. Without such a folder nothing is known."""
    geo = str(settings.geo)
    for role, file in files_to_fetch(settings, mirror).items():
        if role == "geo_annotation" or (folder := mirror_folder(mirror)) is None:
            continue
        if role == "geo_series":
            urls = series_candidates(geo, settings.platform)
        else:
            urls = [counts_address(geo) if role == "geo_counts" else file.location]
        places = [place for url in urls for place in (*mirror_places(url, folder), Path(local_path(url)))]
        if not any(place.is_file() for place in places):
            return places[0]
    return None
