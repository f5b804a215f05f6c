"""Read a file of any supported format as a table of text or as a matrix. A new format is a branch here."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.data.formats import r_data
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.header import read_body
from exprbench.data.formats.limits import check_size
from exprbench.data.formats.raw_matrix import RawMatrix, from_frame, from_text, text_table

_PARQUET = (".parquet", ".pq")
_R_DATA = (".rda", ".rdata", ".rds")


def read_matrix(file: InputFile) -> RawMatrix:
    if file.suffix in _PARQUET:
        return from_frame(file, _read_parquet(file))
    if file.suffix in _R_DATA:
        return r_data.read_matrix(file)
    if file.suffix == ".h5ad":
        from exprbench.data.formats import h5ad

        return h5ad.read_matrix(file)
    return from_text(file)


def read_table(file: InputFile) -> pd.DataFrame:
    """Return trimmed text, "" in empty cells, indexed by row number. Blank rows and columns are left out."""
    if file.suffix in _PARQUET:
        table = text_table(_read_parquet(file))
    elif file.suffix in _R_DATA:
        table = text_table(r_data.read_table(file))
    else:
        table = _read_cls(file) if file.suffix == ".cls" else _read_text(file)
    if table.empty:
        raise file.error("there are no rows beneath the header.")
    return table


def _read_text(file: InputFile) -> pd.DataFrame:
    body = read_body(file)
    parts = [pd.DataFrame(columns=body.header, dtype="str")]
    for cells, lines, _ in body.blocks:
        rows = pc.utf8_trim_whitespace(cells).to_numpy(zero_copy_only=False).reshape(len(lines), -1)
        parts.append(pd.DataFrame(rows, index=lines, columns=body.header, dtype="str"))
    table = pd.concat(parts)
    filled = (table != "").to_numpy()
    header_again = (table.to_numpy() == np.array(body.header, dtype=object)).all(axis=1)
    return table.loc[filled.any(axis=1) & ~header_again, filled.any(axis=0) | (table.columns != "")]


def _read_cls(file: InputFile) -> pd.DataFrame:
    """GSEA's classes: their sizes, their names after a #, and then a name or a code for each sample."""
    with file.open() as stream:
        lines = stream.read(10_000_000).decode("utf-8-sig", "replace").strip().splitlines()
    if len(lines) < 3 or not lines[1].startswith("#") or lines[0].startswith("#"):
        raise file.error("a CLS file has a line of sizes, a line of classes after #, and a line of labels.")
    names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    codes = list(dict.fromkeys(labels))
    if not set(codes) <= set(names):
        # GSEA names the codes in the order in which they appear, but GenePattern counts from 0.
        if len(codes) != len(names) or (all(map(str.isdecimal, codes)) and codes != sorted(codes, key=int)):
            raise file.error(
                f"it is unclear which code means '{' '.join(names[:1])}'. Write the names instead."
            )
        labels = [names[codes.index(code)] for code in labels]
    return text_table(pd.DataFrame({"class": labels}))


def _read_parquet(file: InputFile) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        with file.open() as stream:
            stored = pq.ParquetFile(stream)
            check_size(file.name, stored.metadata.num_rows, stored.metadata.num_columns)
            return stored.read().to_pandas()
    except pa.ArrowException as error:
        raise file.error(f"cannot be read as Parquet ({error}).") from None
