"""Read gene sets in GMT format: a name, a description and the genes on each tab-separated line."""

from pathlib import Path
from typing import NamedTuple

from exprbench.data.compression import read_bytes
from exprbench.data.symbols import updated_symbols
from exprbench.errors import InputError


class GeneSets(NamedTuple):
    sets: dict[str, frozenset[str]]
    descriptions: dict[str, str]


def read_gmt(path: str | Path) -> GeneSets:
    """Read a plain or gzipped GMT file. Human symbols, Entrez ids and Ensembl ids become current symbols."""
    members: dict[str, set[str]] = {}
    descriptions = {}
    for number, line in enumerate(read_bytes(path).splitlines(), start=1):
        cells = [cell.strip().strip('"') for cell in line.decode("utf-8-sig", "replace").split("\t")]
        if not any(cells):
            continue
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"{path}, line {number}: expected a name, a description and genes, separated by tabs."
            )
        name, genes = cells[0], set(cells[2:]) - {""}
        if members.setdefault(name, genes) != genes:
            raise InputError(f"{path}, line {number}: a second gene set is named '{name}'. Rename one.")
        descriptions[name] = cells[1]
    if not any(members.values()):
        raise InputError(f"{path} holds no gene sets. Each line needs a name, a description and genes.")
    current = updated_symbols(sorted(set().union(*members.values())))
    sets = {name: frozenset(current[gene] for gene in genes) for name, genes in members.items()}
    return GeneSets(sets, descriptions)
