"""From a dataset's config block to a labelled `Study`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Ints
from exprbench.config.dataset import NONE, DatasetSettings
from exprbench.data.annotation import annotation_for, describe_features, gives_genes, known_columns
from exprbench.data.cells import column_key, folded
from exprbench.data.fetch import input_files
from exprbench.data.fields import categories, derive_fields, filter_samples, get_field, tidy_fields
from exprbench.data.formats.read import read_text_table
from exprbench.data.formats.source import Source
from exprbench.data.labels import check_groups, label_samples
from exprbench.data.leaks import refuse_coded_label, remove_copied_fields
from exprbench.data.locations import local_path, verify
from exprbench.data.matrix import Matrix, read_expression
from exprbench.data.record import Record
from exprbench.data.samples import accessions, join_table
from exprbench.data.study import SAMPLE_COLUMNS, Study
from exprbench.errors import InputError

_MAX_MISSING_IN_SAMPLE = 0.8
# GEO files panels that count molecules, such as NanoString's, under arrays.
_LARGEST_PANEL = 2000


def load_dataset(name: str, block: DatasetSettings | Mapping[str, Any]) -> Study:
    """Read and label the dataset that a config block describes. Its downloads must be in place."""
    try:
        return _load(name, DatasetSettings.of(block))
    except InputError as error:
        raise InputError(f"Dataset '{name}': {error}") from None


def _load(name: str, settings: DatasetSettings) -> Study:
    record = Record()
    sources = _sources(settings, record)
    matrix, fields = _read(settings, sources, record)
    record.facts |= {"samples_read": len(matrix.samples), "features_read": len(matrix.features)}
    features = _features(matrix, settings, sources, record)

    # Sorted, so that the folds do not depend on the order of the samples in a file.
    fields = derive_fields(fields.loc[sorted(fields.index, key=_natural_order)], settings.derive)
    fields = fields[filter_samples(fields, settings, record)]
    row_of = pd.Series(range(len(matrix.samples)), index=matrix.samples)
    fields = fields[_measured(matrix, row_of[fields.index], record)]
    scored_only = settings.scored_only
    labels, classes = label_samples(fields, settings.label, record, scored_only)
    fields = fields.loc[labels.index]

    samples = pd.DataFrame(
        {"label": labels, "accession": accessions(fields)}, columns=SAMPLE_COLUMNS, dtype="str"
    ).rename_axis("sample")
    if settings.group not in (None, NONE):
        samples["group"] = _declared_field(fields, str(settings.group), "group")
    record.facts["batch_fields"] = [
        _declared_field(fields, name, "batch").name for name in settings.batch if name != NONE
    ]
    record.facts["label_fields"] = [get_field(fields, name, "label").name for name in settings.label_fields]
    if not scored_only:
        check_groups(samples["group"], labels, classes)
    record.facts["class_counts"] = {each: int((labels == each).sum()) for each in classes}
    record.facts["unlabelled"] = int(labels.isna().sum())

    values = _take_rows(matrix.values, row_of[samples.index].to_numpy())
    study = Study(name, classes, values, samples, features, record, tidy_fields(fields))
    remove_copied_fields(study, fields)
    refuse_coded_label(study)
    return study


def _declared_field(fields: pd.DataFrame, name: str, key: str) -> pd.Series:
    field = categories(get_field(fields, name, key))
    if field.isna().all():
        raise InputError(f"{key}: the field '{name}' is empty in every sample.")
    return field


def _sources(settings: DatasetSettings, record: Record) -> dict[str, Source]:
    sources, files = {}, []
    for role, ref in input_files(settings).items():
        options, written = ref.model_dump(exclude_defaults=True), ref.location
        files.append({"role": role, "source": written, "sha256": verify(ref)})
        sources[role] = Source(Path(local_path(ref)), written, role, options)
    record.facts["files"] = files
    return sources


def _read(
    settings: DatasetSettings, sources: dict[str, Source], record: Record
) -> tuple[Matrix, pd.DataFrame]:
    """Return the matrix, and the fields of those of its samples that every table knows."""
    tables = []
    if settings.geo:
        matrix, described = _read_geo(settings, sources, record)
        if settings.expression:
            tables.append((described, Source(Path(), settings.geo, "samples", {})))
    if settings.samples:
        table = read_text_table(sources["samples"])
        table.attrs["by_position"] = sources["samples"].options.get("match") == "position"
        tables.append((table, sources["samples"]))
    if settings.expression:
        given = {column_key(column) for table, _ in tables for column in table.columns} | {"sample"}
        wanted = [field for field in settings.fields_used if column_key(field) not in given]
        platform = matrix.annotation if settings.geo else None
        matrix = read_expression(sources["expression"], tables[0][0] if tables else None, wanted, record)
        if platform is not None and 2 * len(platform.index.intersection(matrix.features)) > len(
            matrix.features
        ):
            matrix.annotation = platform.reindex(matrix.features)

    fields = matrix.fields.set_axis(pd.Index(matrix.samples, dtype="str"))
    if "sample" not in fields:
        fields.insert(0, "sample", fields.index)
    for table, source in tables:
        if not matrix.samples_named and source.options.get("match") != "position":
            raise source.error(
                "the matrix does not name its samples. If this table's rows are in the same order, "
                f"set {source.setting('match', 'position')}."
            )
        fields = join_table(fields, table, source, settings.unmatched, record)
    return matrix, fields


def _read_geo(
    settings: DatasetSettings, sources: dict[str, Source], record: Record
) -> tuple[Matrix, pd.DataFrame]:
    """Return GEO's matrix and its sample table. Without values, the annotation is the whole platform's."""
    from exprbench.data.geo.read import read_geo

    paths = {role[4:]: str(source.path) for role, source in sources.items() if role.startswith("geo_")}
    geo = read_geo(settings, paths)
    if not settings.expression:
        geo.require_values()
    for step in geo.steps:
        record.step(step)
    for note in geo.notes:
        record.note(note)
    record.facts |= {"platform": geo.platform, "organism": geo.organism}
    if geo.sequenced:
        record.facts["origin"] = "sequencing"
    elif geo.two_colour and not settings.expression:
        record.facts["origin"] = "two-colour"
    elif len(geo.values) > _LARGEST_PANEL and not settings.expression:
        record.facts["origin"] = "array"
    table = geo.samples.fillna("").astype("str")
    if "geo_accession" not in table:
        table.insert(0, "geo_accession", table.index)
    features = geo.values.index.tolist()
    annotation = pd.DataFrame() if geo.annotation is None else geo.annotation
    annotation = annotation[~annotation.index.duplicated()]
    if not settings.expression:
        annotation = annotation.reindex(features)
    values = geo.values.reindex(columns=table.index).to_numpy(dtype=np.float64).T
    return Matrix(values, table.index.tolist(), features, table, annotation), table


def _features(
    matrix: Matrix, settings: DatasetSettings, sources: dict[str, Source], record: Record
) -> pd.DataFrame:
    annotation = known_columns(matrix.annotation)
    if settings.annotation:
        source = sources["annotation"]
        annotation = annotation_for(matrix.features, read_text_table(source), source)
    meaning = settings.features if matrix.features_named else "probes"
    return describe_features(
        matrix.features, annotation if gives_genes(annotation) else None, meaning, record
    )


def _take_rows(values: np.ndarray, rows: Ints) -> np.ndarray:
    """Gather along whichever axis is contiguous, which is several times faster."""
    if np.array_equal(rows, np.arange(len(values))):
        return values
    return values.T.take(rows, axis=1).T if values.flags.f_contiguous else values[rows]


def _natural_order(name: str) -> tuple[list[str], str]:
    return [
        piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", folded(name))
    ], name


def _measured(matrix: Matrix, rows: pd.Series, record: Record) -> Bools:
    """Mark the samples that have enough values to be worth completing."""
    present = _take_rows(np.isfinite(matrix.values), rows.to_numpy())
    measured = present.sum(axis=1) > (1 - _MAX_MISSING_IN_SAMPLE) * present.any(axis=0).sum()
    record.remove(
        "sample", rows.index[~measured], f"{_MAX_MISSING_IN_SAMPLE:.0%} or more of its values missing"
    )
    if not measured.any():
        raise InputError(f"every sample lacks at least {_MAX_MISSING_IN_SAMPLE:.0%} of its values.")
    return measured
