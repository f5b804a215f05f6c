"""Gather what every file says about the samples of a matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from exprbench.arrays import Ints
from exprbench.data.cells import SUMMARIES, column_key, folded, listed, value_key
from exprbench.data.formats.file import InputFile
from exprbench.data.matching import ACCESSION, match_rows
from exprbench.data.record import Record

_ACCESSION_FIELDS = ("geoaccession", "accession", "gsm")
_OTHER_NAMES = ("geo_accession", "title", "file")


def join_table(
    fields: pd.DataFrame,
    table: pd.DataFrame,
    file: InputFile,
    unmatched: str,
    record: Record,
    used: Sequence[str] = (),
) -> pd.DataFrame:
    """Add a table's columns to `fields`, which is indexed by sample. They replace fields of the same name.

    `unmatched` is "stop" or "drop", or "keep" to leave empty cells for the samples that have no row.
    A sample may have several rows, one for each run, if they agree on the fields that are `used`.
    """
    if table.attrs.get("by_position"):
        if len(table) != len(fields):
            raise file.error(f"it has {len(table)} rows, but the matrix has {len(fields)} samples.")
        rows: Ints = np.arange(len(table))
    else:
        ids = [fields.index.tolist()]
        ids += [fields[name].tolist() for name in _OTHER_NAMES if list(fields).count(name) == 1]
        rows, column = match_rows(ids, table, file)
        keys = table.iloc[:, column].map(folded)
        matched = keys.isin(keys.iloc[rows[rows >= 0]]).to_numpy()
        spare = table[~matched]
        if (rows >= 0).all():  # then footnotes, units and totals cannot be misspelt samples
            names = spare.iloc[:, column].map(column_key)
            spare = spare[((spare != "").sum(axis=1) > 1) & ~names.isin(SUMMARIES | {""})]
        absent = list(dict.fromkeys(name or f"row {line}" for line, name in spare.iloc[:, column].items()))
        _report_unmatched(file, fields.index[rows < 0].tolist(), absent, unmatched, record)
        if keys[matched].duplicated().any():
            table = _merge_rows(table, keys.where(matched), file, used)
            record.step(f"Merged the rows of {file.name} that name the same sample.")
    added = table.iloc[rows[rows >= 0]].set_axis(fields.index[rows >= 0])
    fields = fields if unmatched == "keep" else fields[rows >= 0]
    added = added.reindex(fields.index)
    return pd.concat([fields.loc[:, ~fields.columns.isin(added.columns)], added], axis=1)


def _merge_rows(table: pd.DataFrame, keys: pd.Series, file: InputFile, used: Sequence[str]) -> pd.DataFrame:
    """Give each of a sample's rows all its values. Those that differ, such as its runs, are listed."""
    cells = table.to_numpy(dtype=object, copy=True)
    for rows in keys.groupby(keys).indices.values():
        for at, heading in enumerate(table.columns):
            values = {value_key(cell): cell for cell in cells[rows, at] if cell}
            if len(values) > 1 and column_key(heading) in map(column_key, used):
                lines = ", ".join(map(str, table.index[rows]))
                raise file.error(
                    f"rows {lines} name the same sample, but differ in '{heading}'. Correct them."
                )
            cells[rows, at] = " / ".join(sorted(values.values()))
    return pd.DataFrame(cells, table.index, table.columns, dtype="str")


def _report_unmatched(
    file: InputFile, unlisted: list[str], absent: list[str], unmatched: str, record: Record
) -> None:
    if unmatched == "keep":
        if unlisted:
            record.note(f"{file.name} has no row for {listed(unlisted)}.")
        return
    if unmatched == "drop":
        record.remove("sample", unlisted, f"not in {file.name}")
        record.remove("sample", absent, f"in {file.name}, but not in the matrix")
        return
    faults = [f"has no row for the matrix's {listed(unlisted)}"] if unlisted else []
    faults += [f"lists {listed(absent)}, which the matrix lacks"] if absent else []
    if faults:
        raise file.error(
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
