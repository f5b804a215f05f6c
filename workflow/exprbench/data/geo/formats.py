"""One reader for each of the three formats that hold samples and values."""

from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from exprbench.data.compression import unpacked
from exprbench.data.formats.limits import check_size
from exprbench.data.geo.annotation import probe_table
from exprbench.data.geo.header import read_matrix_header
from exprbench.data.geo.soft import Attributes, records, text_rows
from exprbench.data.geo.values import read_column_names, read_numbers, read_soft_numbers, side_by_side
from exprbench.errors import InputError, suggest


class Contents(NamedTuple):
    samples: dict[str, Attributes]
    values: pd.DataFrame
    annotation: pd.DataFrame | None = None


def _cut_short(path: Path, evidence: str) -> InputError:
    return InputError(f"{path} is cut short: {evidence}. Delete it and fetch it again.")


def read_matrix(path: Path, platform: str) -> Contents:
    with unpacked(path) as file:
        samples = read_matrix_header(file, path).samples
        names = read_column_names(file)
        if sorted(filter(None, names[1:])) != sorted(samples):
            raise InputError(f"{path}: the table's columns are not the samples of !Sample_geo_accession.")
        samples = {
            name: own for name, own in samples.items() if platform in own.get("platform_id", [platform])
        }
        counts = [count for own in samples.values() for count in own.get("data_row_count", [])]
        promised = max((int(count) for count in counts if count.isdecimal()), default=0)
        check_size(str(path), promised, len(samples))
        values = read_numbers(file, names, list(samples), str(path), quoted=True)
    if values.index[-1:].tolist() != ["!series_matrix_table_end"]:
        raise _cut_short(path, "its table has no end")
    values = values.iloc[:-1]
    if 0 < len(values) < promised:
        raise _cut_short(path, f"its table has {len(values)} of {promised} rows")
    return Contents(samples, values)


def read_family(path: Path, platform: str) -> Contents:
    samples, columns = {}, {}
    unseen: set[str] = set()
    for record in records(path):
        if record.kind == "SERIES":
            unseen.update(record.attributes.get("sample_id", []))
        elif record.kind == "SAMPLE":
            sample, attributes = record.accession, record.attributes
            unseen.discard(sample)
            if platform not in attributes.get("platform_id", []):
                continue
            samples[sample] = attributes
            if record.tables:
                columns[sample] = read_soft_numbers(record.tables[0][1], ["VALUE"], f"{path}, {sample},")[
                    "VALUE"
                ]
                check_size(str(path), len(columns[sample]), len(columns))
            elif attributes.get("data_row_count", ["0"]) != ["0"]:
                raise _cut_short(path, f"{sample} lacks its table")
    if unseen:
        raise _cut_short(path, f"it lacks {len(unseen)} of the series' samples, such as {min(unseen)}")
    if not samples:
        raise InputError(f"{path} has no samples on {platform}. Choose another `platform`.")
    return Contents(samples, side_by_side(columns).reindex(columns=list(samples)))


def read_dataset(path: Path, platform: str) -> Contents:
    """Read a curated DataSet, whose subsets become characteristics."""
    from GEOparse import GDSSubset
    from GEOparse.GEOparse import parse_GDS_columns

    parts = list(records(path))
    last = parts[-1]
    if not last.tables:
        raise _cut_short(path, "it has no table")
    about = next(part.attributes for part in parts if part.kind == "DATASET")
    subsets = {
        own.accession: GDSSubset(own.accession, own.attributes) for own in parts if own.kind == "SUBSET"
    }
    samples: dict[str, Attributes] = {}
    for sample, cells in parse_GDS_columns(last.lines, subsets).filter(regex=r"^GSM\d+$", axis=0).iterrows():
        title, _, source = cells.pop("description").removeprefix(f"Value for {sample}: ").partition("; src: ")
        samples[sample] = {
            "title": [title],
            "geo_accession": [sample],
            "source_name": [source],
            "organism": about.get("sample_organism", []),
            "channel_count": about.get("channel_count", []),
            "platform_id": [platform],
            "characteristics": [f"{kind}: {subset}" for kind, subset in cells.dropna().items()],
        }
    table = last.tables[0][1]
    return Contents(samples, read_soft_numbers(table, list(samples), str(path)), probe_table(table, [0, 1]))


def read_counts(path: Path) -> pd.DataFrame:
    """Read NCBI's RNA-seq counts: Entrez ids by the samples of all of a series' platforms."""
    with unpacked(path) as file:
        names = read_column_names(file)
        return read_numbers(file, names, names[1:], str(path), id_column="GeneID")


def read_series_table(path: Path, name: str) -> pd.DataFrame:
    """Return, as text, the one table of a family file whose name is or starts with `name`."""
    tables = next((record.tables for record in records(path) if record.kind == "SERIES"), [])
    if not tables:
        raise InputError(f"{path} has no series tables. Remove `series_table` from the dataset.")
    wanted = name.strip().casefold()
    found = [table for title, table in tables if title.casefold() == wanted]
    found = found or [table for title, table in tables if title.casefold().startswith(wanted)]
    if len(found) != 1:
        problem = "several series tables" if found else "no series table"
        raise InputError(f"{path} has {problem} named '{name}'. {suggest(name, dict(tables))}")
    rows = [
        [cell.strip() or None for cell in row] for row in text_rows(found[0]) if not row[0].startswith("#")
    ]
    table = pd.DataFrame(zip_longest(*rows), dtype="str").T
    if len(table) < 2:
        raise InputError(f"{path}: the series table '{name}' is empty.")
    table = table.loc[:, table.iloc[0].notna() & ~table.iloc[0].duplicated()]
    return table.iloc[1:].set_axis(table.iloc[0].tolist(), axis="columns")
