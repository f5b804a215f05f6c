"""Which optional datasets this run must do without. Decided while parsing, so all jobs are known."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from exprbench.config.experiment import Experiment
from exprbench.data.geo.addresses import series_candidates
from exprbench.data.locations import FileRef, address, local_path, mirror_folder, mirror_places
from exprbench.data.settings import input_files

# The run itself fetches. A dry run plans without the network, and a cluster job recalls what the run found.
Mode = Literal["fetch", "plan", "recall"]
_LINKS = ("geo_series", "geo_annotation")


def _study(link: FileRef) -> str:
    return Path(local_path(link)).name.partition(".")[0]


def _fetch(role: str, files: Mapping[str, FileRef], mirror: str | None) -> str | None:
    """Return why a file could not be fetched. A wrong checksum stays an error."""
    from exprbench.data.download import Unreachable, download  # here, as parsing must stay fast
    from exprbench.data.geo.fetch import SeriesUnreachable, fetch_annotation, fetch_series

    ref = files[role]
    if not mirror_folder(mirror):
        print(f"exprbench: fetching {address(ref) or Path(local_path(ref)).name}", file=sys.stderr)
    try:
        if role == "geo_series":
            fetch_series(_study(ref), Path(local_path(ref)), mirror)
        elif role == "geo_annotation":
            fetch_annotation(
                _study(ref), Path(local_path(files["geo_series"])), Path(local_path(ref)), mirror
            )
        else:
            download(ref, mirror)
    except Unreachable as error:
        return error.reason
    except SeriesUnreachable as error:
        return str(error).splitlines()[0]
    return None


def _plan(role: str, spec: Mapping[str, Any], ref: FileRef, mirror: str | None) -> str | None:
    """Only a folder can be searched without the network. Anything else is expected to arrive."""
    folder = mirror_folder(mirror)
    if folder is None or role == "geo_annotation":
        return None
    urls = (
        series_candidates(spec["geo"], spec.get("platform")) if role == "geo_series" else [str(address(ref))]
    )
    places = [place for url in urls for place in (*mirror_places(url, folder), Path(local_path(url)))]
    return None if any(place.is_file() for place in places) else f"The mirror has no file {places[0]}."


def why_unavailable(spec: Mapping[str, Any], mirror: str | None, mode: Mode) -> str | None:
    """Return the reason why one of a dataset's files cannot be had, or None if all can."""
    files = input_files(spec)
    for role, ref in files.items():
        if Path(local_path(ref)).is_file():
            continue
        if mode == "recall" or not (address(ref) or role in _LINKS):
            return f"There is no file {local_path(ref)}."
        if reason := _fetch(role, files, mirror) if mode == "fetch" else _plan(role, spec, ref, mirror):
            return reason
    return None


def unavailable_datasets(config: Mapping[str, Any], mode: Mode) -> dict[str, str]:
    """Return the reason for each dataset that is unidentified, or optional and not to be had."""
    reasons = {name: f"Not identified. {reason}" for name, reason in config["unidentified"].items()}
    for name, spec in config["datasets"].items():
        if spec["optional"] and (reason := why_unavailable(spec, config.get("mirror"), mode)):
            reasons[name] = f"Not fetched. {reason}"
    return reasons


def remove_stale_tables(folder: Path, experiment: Experiment) -> None:
    """Delete the tables of an earlier run that had more datasets, where no job will replace them.

    The fits behind them stay, so they come back cheaply with the dataset.
    """
    if not experiment.unavailable:
        return
    stale = [table for table in folder.glob("kdvs/*/*.tsv") if table.parent.name in experiment.unavailable]
    if not experiment.applied:
        stale += folder.glob("tables/applied*.tsv")
    if "cross_study" not in experiment.config["analyses"]:
        stale += folder.glob("tables/cross_study.tsv")
    for table in stale:
        table.unlink()
