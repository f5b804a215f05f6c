"""Read all that a dataset names, from GEO and from the user's files, into a matrix and its fields."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from exprbench.config.dataset import DatasetSettings
from exprbench.data.cells import column_key
from exprbench.data.fetch import input_files
from exprbench.data.formats.file import InputFile, local_files
from exprbench.data.formats.raw_matrix import RawMatrix
from exprbench.data.formats.read import read_matrix, read_table
from exprbench.data.locations import local_path, verify
from exprbench.data.matching import check_order
from exprbench.data.matrix import Matrix, read_expression, split_matrix
from exprbench.data.record import Record
from exprbench.data.samples import join_table

if TYPE_CHECKING:
    from exprbench.data.geo.read import GeoStudy

Files = dict[str, list[InputFile]]
_Tables = list[tuple[pd.DataFrame, InputFile]]
# GEO files panels that count molecules, such as NanoString's, under arrays.
_LARGEST_PANEL = 2000


class Parsed(NamedTuple):
    """The slow part of reading. No label or filter affects it, so datasets of one matrix share it."""

    geo: "GeoStudy | None"
    expression: RawMatrix | Matrix | None  # a Matrix if each sample has a file
    record: Record


def open_files(settings: DatasetSettings, record: Record, opened: ExitStack) -> Files:
    files: Files = {}
    named = input_files(settings)
    record.facts["files"] = []
    for role, ref in named.items():
        paths = local_files(ref) if role == "expression" else [Path(local_path(ref))]
        tables = [Path(local_path(other)).resolve() for other in named.values() if other is not ref]
        for path in [path for path in paths if path.resolve() not in tables] or paths:
            one = ref if path == Path(local_path(ref)) else ref.replace(path=str(path))
            record.facts["files"].append({"role": role, "source": one.location, "sha256": verify(one)})
            files.setdefault(role, []).extend(InputFile(path, one.location, role, ref).members(opened))
    return files


def parse_matrix(settings: DatasetSettings, files: Files, record: Record) -> Parsed:
    geo, expression = _read_geo(settings, files), files.get("expression", [])
    if len(expression) == 1:
        return Parsed(geo, read_matrix(expression[0]), record)
    return Parsed(geo, read_expression(expression, None, [], record) if expression else None, record)


def _read_geo(settings: DatasetSettings, files: Files) -> "GeoStudy | None":
    """A file of GEO's that is given as `expression` is taken out of `files`."""
    expression = files.get("expression", [])
    if len(expression) == 1 and expression[0].starts_with(b"!Series_", b"^DATABASE", b"^SERIES", b"^DATASET"):
        from exprbench.data.geo.read import read_series_file

        if expression[0].opener:
            raise expression[0].error("take this file of GEO's out of its archive.")
        return read_series_file(expression.pop().path)
    if settings.geo:
        from exprbench.data.geo.read import read_geo

        paths = {role[4:]: own[0].path for role, own in files.items() if role[:4] == "geo_"}
        return read_geo(settings, paths)
    return None


def read_inputs(
    settings: DatasetSettings, files: Files, record: Record, parsed: Parsed | None = None
) -> tuple[Matrix, pd.DataFrame]:
    """Return the matrix, and the fields of those of its samples that every table knows."""
    geo, own = (parsed.geo, parsed.expression) if parsed else (_read_geo(settings, files), None)
    expression, tables = files.get("expression", []), []
    if parsed and own is None:  # any such file was GEO's
        expression.clear()
    if geo:
        matrix = _from_geo(geo, not expression, record)
        tables += [(matrix.fields, InputFile(Path(), geo.accession, "samples"))] if expression else []
    for file in files.get("samples", []):
        table = read_table(file)
        table = table[~table.isin(getattr(geo, "left_out", ())).any(axis=1)]
        table.attrs["by_position"] = file.settings.match == "position" or file.suffix == ".cls"
        tables.append((table, file))
    if expression:
        first = tables[0][0] if tables else None
        wanted = fields_wanted(settings, tables)
        if isinstance(own, RawMatrix):
            matrix = split_matrix(expression[0], own, first, wanted, record)
        else:
            matrix = own or read_expression(expression, first, wanted, record)
        platform = _platform_table(geo, matrix.features) if geo else pd.DataFrame()
        if 2 * platform.notna().any(axis=1).sum() > len(matrix.features):
            matrix.annotation = platform
    return matrix, join_tables(matrix, tables, settings, record)


def fields_wanted(settings: DatasetSettings, tables: _Tables) -> list[str]:
    given = {column_key(column) for table, _ in tables for column in table.columns} | {"sample"}
    return [field for field in settings.fields_used if column_key(field) not in given]


def join_tables(matrix: Matrix, tables: _Tables, settings: DatasetSettings, record: Record) -> pd.DataFrame:
    fields = matrix.fields.set_axis(pd.Index(matrix.samples, dtype="str"))
    if "sample" not in fields:
        fields.insert(0, "sample", fields.index)
    for table, file in tables:
        if matrix.samples_named and file.settings.match == "position":
            check_order(matrix.samples, table, file)
        if not matrix.samples_named and not table.attrs.get("by_position"):
            raise file.error(
                "the matrix does not name its samples. If this table's rows are in the same order, "
                f"set {file.setting('match', 'position')}."
            )
        fields = join_table(fields, table, file, settings.unmatched, record, settings.fields_used)
    return fields


def _from_geo(geo: "GeoStudy", own_values: bool, record: Record) -> Matrix:
    """Return GEO's matrix, which may be empty unless its `own_values` are to be used."""
    for step in geo.steps:
        record.step(step)
    for note in geo.notes:
        record.note(note)
    record.remove("sample", getattr(geo, "left_out", ()), "not in NCBI's counts")
    record.facts |= {"platform": geo.platform, "organism": geo.organism}
    if geo.sequenced:
        record.facts["origin"] = "sequencing"
    if own_values:
        geo.require_values()
        if declared := getattr(geo, "declared_values", None):
            record.facts["declared_values"] = declared
        if not geo.sequenced and (geo.two_colour or len(geo.values) > _LARGEST_PANEL):
            record.facts["origin"] = "two-colour" if geo.two_colour else "array"
    table = geo.samples.fillna("").astype("str")
    if "geo_accession" not in table:
        table.insert(0, "geo_accession", table.index)
    values = geo.values.reindex(columns=table.index).to_numpy(dtype=np.float64).T
    features = geo.values.index.tolist()
    return Matrix(values, table.index.tolist(), features, table, _platform_table(geo, features))


def _platform_table(geo: "GeoStudy", features: list[str]) -> pd.DataFrame:
    table = geo.annotation
    return pd.DataFrame() if table is None else table[~table.index.duplicated()].reindex(features)
