"""Read a GEO series or DataSet as samples, values and annotation."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from exprbench.config.dataset import DatasetSettings
from exprbench.data.formats.file import InputFile
from exprbench.data.geo.annotation import read_annotation
from exprbench.data.geo.fields import sample_table
from exprbench.data.geo.formats import read_dataset, read_family, read_matrix, read_series_table
from exprbench.data.geo.header import choose_platform, read_header
from exprbench.data.record import Record
from exprbench.data.samples import join_table
from exprbench.errors import InputError

_READERS = {"matrix": read_matrix, "family": read_family, "dataset": read_dataset}


@dataclass(frozen=True)
class GeoStudy:
    """One platform's part of a series.

    `values` is features by samples, and has no rows if GEO holds the values only in supplementary files.
    `samples` is a text table by accession. `annotation` gives each feature's `symbol`, `entrez` and `genbank`
    as GEO has them, with "///" between several. `steps` and `notes` belong in the dataset's record.
    """

    accession: str
    platform: str
    values: pd.DataFrame
    samples: pd.DataFrame
    annotation: pd.DataFrame | None
    organism: str
    two_colour: bool
    sequenced: bool
    supplementary: list[str]
    steps: list[str]
    notes: list[str]

    def require_values(self) -> None:
        if len(self.values):
            return
        tables = [url for url in self.supplementary if not url.endswith(".tar")]
        offers = "".join(f"\n    expression: {url}" for url in tables)
        advice = (
            f"Add the supplementary file that has one column per sample to the dataset:{offers}"
            if tables
            else "Build a table of genes by samples from its supplementary files and give it as `expression`."
        )
        raise InputError(
            f"{self.accession} has an empty matrix, as is usual for RNA-seq: it describes "
            f"{len(self.samples)} samples but holds no values. {advice}"
        )


def read_geo(settings: DatasetSettings, paths: Mapping[str, str | Path]) -> GeoStudy:
    """Read the dataset that `settings` describe from the local files of `geo_files(settings)`."""
    # Messages must name the files behind the links, since those are the ones to delete.
    files = {role: Path(path).resolve() for role, path in paths.items()}
    geo, path = str(settings.geo), files["series"]
    header = read_header(path)
    if geo not in (held := header.series.get("geo_accession", [geo])):
        raise InputError(f"{path} holds {held[0]}, not {geo}. Delete it and fetch it again.")
    platform = choose_platform(header, geo, settings.platform)
    attributes, values, annotation = _READERS[header.format](path, platform)
    record = Record(steps=[f"Read {geo} on {platform} from {path.name}."])
    notes = record.notes

    separator = ";" if settings.unpack is True else settings.unpack or None
    samples = sample_table(attributes, separator)
    if name := settings.series_table:
        family = files.get("family", path)
        source = InputFile(family, f"The series table '{name}' of {geo}", "samples")
        samples = _with_series_table(samples, read_series_table(family, name), source, record)

    if "annotation" in paths and not settings.annotation:
        if files["annotation"].stat().st_size:  # an empty file records that there was none to fetch
            annotation = read_annotation(files["annotation"], platform)
            record.steps.append(f"Read the annotation of {platform} from {files['annotation'].name}.")
        if len(values) and (annotation is None or annotation[["symbol", "entrez"]].isna().all(axis=None)):
            notes.append(
                f"Found no annotation that names the genes of {platform}. Give a table of its probes and "
                "their genes as `annotation`."
            )
    values = values.rename_axis(index="feature", columns="sample")
    if annotation is not None and len(values):
        annotation = annotation.reindex(values.index)

    organisms = Counter(
        name for own in attributes.values() for name in own.get("organism_ch1", own.get("organism", []))
    )
    offered = header.series.get("supplementary_file", [])
    return GeoStudy(
        accession=geo,
        platform=platform,
        values=values,
        samples=samples,
        annotation=annotation,
        organism=max(organisms, key=organisms.__getitem__, default=""),
        two_colour=any(own.get("channel_count") == ["2"] for own in attributes.values()),
        supplementary=[url.replace("ftp://", "https://", 1) for url in offered if "://" in url],
        sequenced=header.is_sequencing,
        steps=record.steps,
        notes=notes,
    )


def _with_series_table(
    samples: pd.DataFrame, table: pd.DataFrame, source: InputFile, record: Record
) -> pd.DataFrame:
    """The table may cover other platforms, or only some samples. A field that it also has becomes `geo_*`."""
    keys = samples.filter(["title"])
    added = join_table(keys.fillna(""), table.fillna(""), source, "keep", record)[table.columns]
    names = {name.casefold() for name in added}
    kept = samples.rename(columns=lambda name: f"geo_{name}" if name.casefold() in names else name)
    return pd.concat([added, kept], axis="columns")
