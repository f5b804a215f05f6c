"""Gather what every file says about the samples of a matrix."""

import numpy as np
import pandas as pd

from exprbench.arrays import Ints
from exprbench.data.cells import SUMMARIES, column_key, listed
from exprbench.data.formats.source import Source
from exprbench.data.matching import ACCESSION, match_rows
from exprbench.data.record import Record

_ACCESSION_FIELDS = ("geoaccession", "accession", "gsm")


def join_table(
    fields: pd.DataFrame, table: pd.DataFrame, source: Source, unmatched: str, record: Record
) -> pd.DataFrame:
    """Add a table's columns to `fields`, which is indexed by sample. They replace fields of the same name.

    `unmatched` is "stop" or "drop", or "keep" to leave empty cells for the samples that have no row.
    """
    if source.options.get("match") == "position":
        if len(table) != len(fields):
            raise source.error(f"it has {len(table)} rows, but the matrix has {len(fields)} samples.")
        rows: Ints = np.arange(len(table))
    else:
        ids = [fields.index.tolist()]
        ids += [fields[name].tolist() for name in ("geo_accession", "title") if list(fields).count(name) == 1]
        rows, column = match_rows(ids, table, source)
        spare = table[~np.isin(np.arange(len(table)), rows)]
        if (rows >= 0).all():  # then footnotes, units and totals cannot be misspelt samples
            names = spare.iloc[:, column].map(column_key)
            spare = spare[((spare != "").sum(axis=1) > 1) & ~names.isin(SUMMARIES | {""})]
        absent = [name or f"row {line}" for line, name in spare.iloc[:, column].items()]
        _report_unmatched(source, fields.index[rows < 0].tolist(), absent, unmatched, record)
    added = table.iloc[rows[rows >= 0]].set_axis(fields.index[rows >= 0])
    fields = fields if unmatched == "keep" else fields[rows >= 0]
    added = added.reindex(fields.index)
    return pd.concat([fields.loc[:, ~fields.columns.isin(added.columns)], added], axis=1)


def _report_unmatched(
    source: Source, unlisted: list[str], absent: list[str], unmatched: str, record: Record
) -> None:
    if unmatched == "keep":
        if unlisted:
            record.note(f"{source.name} has no row for {listed(unlisted)}.")
        return
    if unmatched == "drop":
        record.remove("sample", unlisted, f"not in {source.name}")
        record.remove("sample", absent, f"in {source.name}, but not in the matrix")
        return
    faults = [f"has no row for the matrix's {listed(unlisted)}"] if unlisted else []
    faults += [f"lists {listed(absent)}, which the matrix lacks"] if absent else []
    if faults:
        raise source.error(
            f"it {', and '.join(faults)}. Correct the names, or add `unmatched: drop` to the dataset "
            "to use only the samples that are in both."
        )


def accessions(fields: pd.DataFrame) -> pd.Series:
    """Return each sample's GSM number, from its name or else from a field that holds one per sample."""
    found = fields.index.to_series().str.extract(ACCESSION, expand=False).str.upper()
    columns = [fields.iloc[:, at] for at in range(fields.shape[1])]
    for field in sorted(columns, key=lambda field: column_key(field.name) not in _ACCESSION_FIELDS):
        given = field.str.upper().where(field.str.fullmatch(r"(?i)GSM\d+"))
        if given.notna().mean() > 0.5:
            return found.fillna(given).astype("str")
    return found.astype("str")
