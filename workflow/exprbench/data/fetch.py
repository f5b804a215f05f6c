"""The files that a dataset reads, and fetching them. Imported while Snakemake parses, so it stays light."""

from pathlib import Path

from exprbench.config.dataset import DatasetSettings
from exprbench.config.files import FileSettings
from exprbench.data.geo.addresses import geo_files, series_candidates, study_name
from exprbench.data.locations import address, local_path, mirror_folder, mirror_places

_LINKS = ("geo_series", "geo_annotation")


def input_files(settings: DatasetSettings) -> dict[str, FileSettings]:
    """Return every file that loading reads, by role."""
    from_geo = geo_files(settings) if settings.geo else {}
    return settings.files | {f"geo_{role}": file for role, file in from_geo.items()}


def files_to_fetch(settings: DatasetSettings, mirror: str | None) -> dict[str, FileSettings]:
    """Return the files that come from the web and are not here yet. This only looks at the disk."""
    return {
        role: file
        for role, file in input_files(settings).items()
        if (address(file) or role in _LINKS) and not Path(local_path(file)).is_file()
    }


def fetch_dataset(settings: DatasetSettings, mirror: str | None) -> None:
    """Fetch the missing files. Raises `Unreachable` for one that cannot be had."""
    from exprbench.data.download import download
    from exprbench.data.geo.fetch import fetch_annotation, fetch_series

    for role, file in files_to_fetch(settings, mirror).items():
        path = Path(local_path(file))
        if role == "geo_series":
            fetch_series(study_name(settings), path, mirror)
        elif role == "geo_annotation":
            series = Path(local_path(input_files(settings)["geo_series"]))
            fetch_annotation(study_name(settings), series, path, mirror)
        else:
            download(file, mirror)


def missing_from_mirror(settings: DatasetSettings, mirror: str | None) -> Path | None:
    """Return a file that a mirror folder lacks, for a dry run. Without such a folder nothing is known."""
    folder = mirror_folder(mirror)
    for role, file in files_to_fetch(settings, mirror).items():
        if folder is None or role == "geo_annotation":
            continue
        urls = (
            series_candidates(str(settings.geo), settings.platform)
            if role == "geo_series"
            else [file.location]
        )
        places = [place for url in urls for place in (*mirror_places(url, folder), Path(local_path(url)))]
        if not any(place.is_file() for place in places):
            return places[0]
    return None
