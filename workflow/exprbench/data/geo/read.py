"""Read a GEO series or DataSet as samples, values and annotation."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import pandas as pd

from exprbench.config.dataset import DatasetSettings
from exprbench.data.formats.file import InputFile
from exprbench.data.geo.annotation import read_annotation
from exprbench.data.geo.fields import sample_table
from exprbench.data.geo.formats import read_counts, read_dataset, read_family, read_matrix, read_series_table
from exprbench.data.geo.header import Header, choose_platform, read_header, supplementary_advice
from exprbench.data.record import Record
from exprbench.data.samples import join_table
from exprbench.errors import InputError

_READERS = {"matrix": read_matrix, "family": read_family, "dataset": read_dataset}


@dataclass(frozen=True)
class GeoStudy:
    """One platform's part of a series.

    `values` is features by samples, and has no rows if GEO holds the values only in supplementary files.
    `samples` is a text table by accession. `annotation` is the platform's own table, as text by feature.
    `steps` and `notes` belong in the dataset's record, and so do the samples that NCBI's counts `left_out`.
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
    declared_values: Literal["counts"] | None = None
    left_out: tuple[str, ...] = ()

    def require_values(self) -> None:
        if not len(self.values):
            raise InputError(
                f"{self.accession} has an empty matrix, as is usual for RNA-seq: it describes "
                f"{len(self.samples)} samples but holds no values. {supplementary_advice(self.supplementary)}"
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
    study = _read(path, header, geo, platform, ";" if settings.unpack is True else settings.unpack or None)
    record = Record(steps=study.steps, notes=study.notes)

    samples = study.samples
    if name := settings.series_table:
        family = files.get("family", path)
        source = InputFile(family, f"The series table '{name}' of {geo}", "samples")
        samples = _with_series_table(samples, read_series_table(family, name), source, record)
        study = replace(study, samples=samples)
    if "counts" in files:
        return _with_counts(study, files["counts"])
    if "annotation" in files and not settings.annotation:
        if files["annotation"].stat().st_size:  # an empty file records that there was none to fetch
            study = _with_annotation(study, files["annotation"])
        if len(study.values) and study.annotation is None:
            study.notes.append(
                f"Found no annotation that names the genes of {platform}. Give a table of its probes and "
                "their genes as `annotation`."
            )
    return study


def read_series_file(path: str | Path) -> GeoStudy:
    """Read a series matrix or a SOFT file of one platform, with whatever annotation it holds itself."""
    path = Path(path)
    header = read_header(path)
    geo = header.series.get("geo_accession", [path.name])[0]
    if len(header.platforms) > 1:
        raise InputError(
            f"{path} holds several platforms. Give `geo: {geo}` in place of the file, and `platform` with "
            f"one of: {', '.join(header.platforms)}."
        )
    study = _read(path, header, geo, next(iter(header.platforms), ""), None)
    return _with_annotation(study, path) if header.format == "family" else study


def _read(path: Path, header: Header, geo: str, platform: str, separator: str | None) -> GeoStudy:
    attributes, values, annotation = _READERS[header.format](path, platform)
    values = values.rename_axis(index="feature", columns="sample")
    organisms = Counter(
        name for own in attributes.values() for name in own.get("organism_ch1", own.get("organism", []))
    )
    return GeoStudy(
        accession=geo,
        platform=platform,
        values=values,
        samples=sample_table(attributes, separator),
        annotation=None if annotation is None else annotation.reindex(values.index),
        organism=max(organisms, key=organisms.__getitem__, default=""),
        two_colour=any(own.get("channel_count") == ["2"] for own in attributes.values()),
        supplementary=header.supplementary,
        sequenced=header.is_sequenced(platform),
        steps=[f"Read {geo} on {platform} from {path.name}."],
        notes=[],
    )


def _with_annotation(study: GeoStudy, path: Path) -> GeoStudy:
    """Without values, the whole platform's table is kept, for the features of the user's `expression`."""
    table = read_annotation(path, study.platform)
    if table is None:
        return study
    study.steps.append(f"Read the annotation of {study.platform} from {path.name}.")
    return replace(study, annotation=table.reindex(study.values.index) if len(study.values) else table)


def _with_counts(study: GeoStudy, path: Path) -> GeoStudy:
    counts = read_counts(path).rename_axis(index="feature", columns="sample")
    counted = study.samples.index.isin(counts.columns)
    samples, left_out = study.samples[counted], tuple(study.samples.index[~counted])
    if samples.empty:
        raise InputError(
            f"NCBI's counts for {study.accession} hold none of its samples on {study.platform}. "
            f"{supplementary_advice(study.supplementary)}"
        )
    study.steps.append(
        f"Took the counts of {len(samples)} samples from NCBI, which makes them from the raw reads with "
        "HISAT2 and featureCounts. They are not the authors' own."
    )
    if left_out:
        study.notes.append(
            f"NCBI's counts leave out {len(left_out)} of the {len(counted)} samples, as they do where "
            f"reads align badly: {', '.join(left_out)}."
        )
    values, genes = counts[samples.index], counts.index.to_frame(name="GeneID")
    return replace(
        study, values=values, samples=samples, annotation=genes, declared_values="counts", left_out=left_out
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
