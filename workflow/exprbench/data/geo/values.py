"""Read GEO's tables of numbers."""

import csv
from collections.abc import Sequence
from io import BufferedIOBase, BytesIO

import numpy as np
import pandas as pd

from exprbench.data.geo.soft import decode
from exprbench.errors import InputError

# Submitters' spreadsheets leave their error codes in the tables.
_MISSING = ["", " ", "null", "NULL", "Null", "NA", "na", "N/A", "n/a", "NaN", "nan", "Error"]
_MISSING += ["#N/A", "#NUM!", "#DIV/0!", "#VALUE!"]


def read_column_names(file: BufferedIOBase) -> list[str]:
    """Return the names on the next line, and leave the file before it."""
    start, line = file.tell(), file.readline()
    file.seek(start)
    return [name.strip().strip('"') for name in decode(line).split("\t")]


def read_numbers(
    file: BufferedIOBase,
    names: Sequence[str],
    wanted: Sequence[str],
    where: str,
    *,
    id_column: str = "ID_REF",
    quoted: bool = False,
) -> pd.DataFrame:
    """Read a table whose columns are `names`. Return those `wanted`, indexed by `id_column`."""
    position = {name.upper(): number for number, name in reversed(list(enumerate(names)))}
    if absent := [name for name in (id_column, *wanted) if name.upper() not in position]:
        raise InputError(f"{where} has no column {', '.join(absent[:5])}.")
    ids, columns = position[id_column.upper()], [position[name.upper()] for name in wanted]
    try:
        table = pd.read_csv(
            file,
            sep="\t",
            header=0,
            names=range(len(names)),
            # Only when it reads every column does pandas refuse a row with too many cells.
            usecols=[ids, *columns] if len(names) > len(wanted) + 1 else None,
            dtype={ids: object},
            keep_default_na=False,
            na_values=dict.fromkeys(columns, _MISSING),
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            encoding_errors="replace",
        )
    except pd.errors.ParserError as error:
        raise InputError(f"{where} is not a whole table ({error}).") from None
    if not isinstance(table.index, pd.RangeIndex):
        raise InputError(f"{where} has more cells in its first row than in its header.")
    for column in table[columns].select_dtypes(exclude="number"):
        numbers = pd.to_numeric(table[column], errors="coerce")
        for row in table.index[numbers.isna() & table[column].notna()][:1]:
            raise InputError(
                f"{where} has the text '{table[column][row]}' in row {table[ids][row]}, "
                f"column {names[column]}. Give a corrected table as the dataset's `expression`."
            )
        table[column] = numbers
    values = table[columns].to_numpy(dtype=np.float64, copy=True)
    values[np.isinf(values)] = np.nan
    return pd.DataFrame(values, index=pd.Index(table[ids], dtype="str"), columns=list(wanted), copy=False)


def read_soft_numbers(table: bytes, wanted: Sequence[str], where: str) -> pd.DataFrame:
    file = BytesIO(table)
    return read_numbers(file, read_column_names(file), wanted, where)


def side_by_side(columns: dict[str, pd.Series]) -> pd.DataFrame:
    """Join samples that may each cover another part of the platform, in another order."""
    if not columns:
        return pd.DataFrame(index=pd.Index([], dtype="str"))
    first = next(iter(columns.values())).index
    if not all(column.index.equals(first) for column in columns.values()):
        columns = {
            sample: column if column.index.is_unique else column.groupby(level=0, sort=False).mean()
            for sample, column in columns.items()
        }
    return pd.concat(columns, axis="columns", sort=False)
