"""Read a file of any supported format as a table of text or as a grid of numbers."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.data.formats.grid import Grid, as_text, frame_grid, text_grid
from exprbench.data.formats.header import read_body
from exprbench.data.formats.r_data import R_SUFFIXES, ExpressionSet, r_frame, r_grid, r_object
from exprbench.data.formats.source import Source

_PARQUET = (".parquet", ".pq")


def read_text_table(source: Source) -> pd.DataFrame:
    """Return trimmed text, "" in empty cells, indexed by row number. Blank rows and columns are left out."""
    if source.suffix in R_SUFFIXES:
        table = _from_frame(r_frame(source, r_object(source)))
    elif source.suffix in _PARQUET:
        table = _from_frame(_read_parquet(source))
    else:
        body = read_body(source)
        parts = [pd.DataFrame(columns=body.header, dtype="str")]
        for block in body.blocks:
            cells = pc.utf8_trim_whitespace(block.cells).to_numpy(zero_copy_only=False)
            rows = cells.reshape(len(block.lines), -1)
            parts.append(pd.DataFrame(rows, index=block.lines, columns=body.header, dtype="str"))
        table = pd.concat(parts)
        filled = (table != "").to_numpy()
        header_again = (table.to_numpy() == np.array(body.header, dtype=object)).all(axis=1)
        table = table.loc[filled.any(axis=1) & ~header_again, filled.any(axis=0) | (table.columns != "")]
    if table.empty:
        raise source.error("there are no rows beneath the header.")
    return table


def read_grid(source: Source) -> tuple[Grid, pd.DataFrame | None, pd.DataFrame | None]:
    """Return a matrix file's cells and, for an ExpressionSet, its tables of samples and features."""
    if source.suffix in _PARQUET:
        return frame_grid(source, _read_parquet(source)), None, None
    if source.suffix not in R_SUFFIXES:
        return text_grid(source), None, None
    thing = r_object(source)
    if not isinstance(thing, ExpressionSet):
        return r_grid(source, thing), None, None
    samples, features = (_from_frame(part.reset_index(drop=True)) for part in (thing.samples, thing.features))
    return r_grid(source, thing.values), samples, features


def _read_parquet(source: Source) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        with source.open() as stream:
            file = pq.ParquetFile(stream)
            source.check_size(file.metadata.num_rows, file.metadata.num_columns)
            return file.read().to_pandas()
    except pa.ArrowException as error:
        raise source.error(f"cannot be read as Parquet ({error}).") from None


def _from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    columns = {at: as_text(frame.iloc[:, at]).to_numpy() for at in range(frame.shape[1])}
    table = pd.DataFrame(columns, index=range(1, len(frame) + 1), dtype="str")
    return table.set_axis([str(name).strip() for name in frame.columns], axis=1)
