"""A list of genes, from a config or from a file."""

from collections.abc import Container, Sequence, Set
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

from exprbench.config.files import FileSettings
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.rows import row_blocks
from exprbench.data.locations import local_path
from exprbench.data.symbols import current_genes, updated_symbols


@lru_cache(maxsize=32)  # a signature asks again in every fit
def _current_symbols(names: tuple[str, ...]) -> dict[str, str]:
    # `updated_symbols` doubts that a few numbers are Entrez ids, but in a list of genes they are.
    entrez = current_genes([name for name in names if name.isdecimal()])["symbol"].dropna()
    return updated_symbols(names) | dict(zip(entrez.index, entrez, strict=True))


def as_measured(names: Sequence[str], measured: Container[str]) -> list[str]:
    """Return each name as written if that is measured, and otherwise as its current symbol."""
    symbols = {} if all(name in measured for name in names) else _current_symbols(tuple(names))
    return [name if name in measured else symbols[name] for name in names]


def read_gene_list(genes: Sequence[str] | FileSettings, measured: Set[str], key: str = "genes") -> list[str]:
    """Return the listed genes. Those of a file are its only row, or the column with most measured genes."""
    if not isinstance(genes, FileSettings):
        return list(dict.fromkeys(as_measured(genes, measured)))
    file = InputFile(Path(local_path(genes)), genes.location, key, genes)
    rows = [[cell.strip() for cell in row] for block in row_blocks(file) for row in block.to_pylist()]
    rows = [row for row in rows if any(row) and not row[0].startswith("#")]
    columns = rows if len(rows) == 1 else zip_longest(*rows, fillvalue="")
    candidates = [as_measured([cell for cell in cells if cell], measured) for cells in columns]
    names = list(dict.fromkeys(max(candidates, key=lambda names: len(measured & set(names)), default=[])))
    is_gene = (current_genes(names)["how"] == "current").to_numpy() | [name in measured for name in names]
    if not is_gene.any():
        raise file.error(
            "no gene was recognised. List gene symbols, Entrez ids or Ensembl ids, one per line."
        )
    return names if is_gene[0] else names[1:]  # the first cell may be a header
