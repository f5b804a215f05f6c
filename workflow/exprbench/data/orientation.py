"""Tell whether a matrix has its samples in rows or in columns."""

import re
from collections.abc import Iterator

import pandas as pd

from exprbench.data.cells import column_key
from exprbench.data.formats.grid import Grid
from exprbench.data.formats.source import Source
from exprbench.data.matching import share_matched
from exprbench.data.symbols import current_genes, id_kind

# Sample fields stand within this many places of either end of the features.
EDGE = 100


def samples_in_rows(source: Source, grid: Grid, table: pd.DataFrame | None, field_keys: set[str]) -> bool:
    """`table` is the sample table, and `field_keys` the fields that the matrix itself should hold."""
    if "samples_in" in source.options:
        return source.options["samples_in"] == "rows"
    clues = _clues(source, grid, table, field_keys)
    return next((for_rows > for_columns for for_rows, for_columns in clues if for_rows != for_columns), False)


def _clues(
    source: Source, grid: Grid, table: pd.DataFrame | None, field_keys: set[str]
) -> Iterator[tuple[float, float]]:
    """Yield the evidence for rows and for columns, the surest first."""
    rows, columns = grid.rows or [], grid.columns or []
    height, width = grid.numbers.shape
    if source.options.get("sample_names") == "classes":
        yield _repeated(rows), _repeated(columns)
    if table is not None and not table.attrs.get("by_position"):
        yield share_matched(rows, table), share_matched(columns, table)
    yield _has_any(columns, field_keys), _has_any(rows, field_keys)
    if table is not None:
        yield height == len(table), width == len(table)
    yield _are_genes(columns), _are_genes(rows)
    yield grid.rows is None, grid.columns is None
    yield width > max(height, 1000), False


def _repeated(names: list[str]) -> bool:
    return 2 * len(set(names)) <= len(names) > 0


def _has_any(names: list[str], keys: set[str]) -> bool:
    return any(column_key(name) in keys for name in names[:EDGE] + names[-EDGE:])


def _are_genes(names: list[str]) -> bool:
    """Sample names such as P1 and C2 are also gene aliases, so they do not count."""
    some = {name for name in names[:: len(names) // 500 + 1] if not re.fullmatch(r"[A-Za-z]?\d+", name)}
    return len(some) >= 10 and id_kind(current_genes(sorted(some))) != "unknown"
