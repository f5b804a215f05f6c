"""How much of a list of known disease genes, and of their terms, a method finds."""

import logging
from collections.abc import Set
from itertools import zip_longest
from pathlib import Path

import numpy as np

from exprbench.analyses.discovery.target import GeneSets
from exprbench.data.formats.rows import row_blocks
from exprbench.data.formats.source import Source
from exprbench.data.locations import FileRef, address, local_path
from exprbench.data.symbols import current_genes, updated_symbols

logger = logging.getLogger(__name__)


def read_gene_list(ref: FileRef, measured: Set[str]) -> set[str]:
    """Return the current symbols in a file's only row, or in the column that names most measured genes.

    Cells that name no known gene, such as a header, are left out and logged.
    """
    path, options = local_path(ref), {} if isinstance(ref, str) else ref.model_dump(exclude_defaults=True)
    source = Source(Path(path), address(ref) or path, "benchmark_genes", options)
    rows = [[cell.strip() for cell in row] for block in row_blocks(source) for row in block.to_pylist()]
    rows = [row for row in rows if any(row) and not row[0].startswith("#")]
    columns = rows if len(rows) == 1 else zip_longest(*rows, fillvalue="")
    candidates = [set(updated_symbols(sorted(set(cells) - {""})).values()) for cells in columns if any(cells)]
    names = sorted(max(candidates, key=lambda symbols: len(symbols & measured), default=set()))
    genes = {
        name
        for name, how in zip(names, current_genes(names)["how"], strict=True)
        if how == "current" or name in measured
    }
    if not genes:
        raise source.error(
            "no gene was recognised. List gene symbols, Entrez ids or Ensembl ids, one per line."
        )
    logger.info("Benchmark: %d genes. Not genes: %s", len(genes), sorted(set(names) - genes))
    return genes


def terms_of_genes(genes: Set[str], gene_sets: GeneSets) -> set[str]:
    return {term for term, members in gene_sets.items() if not genes.isdisjoint(members)}


def coverage(found: Set[str], benchmark: Set[str], candidates: Set[str]) -> dict[str, float]:
    """Compare `found` with a benchmark, and with a list as long drawn at random from the `candidates`."""
    shared = len(found & benchmark)
    expected = len(found) * len(candidates & benchmark) / max(len(candidates), 1)
    return {
        "found": len(found),
        "benchmark": len(benchmark),
        "shared": shared,
        "coverage": shared / len(benchmark) if benchmark else np.nan,
        "random_coverage": expected / len(benchmark) if benchmark else np.nan,
        "precision": shared / len(found) if found else np.nan,
    }
