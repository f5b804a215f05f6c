"""Rebuild resources/go from Debian's unpacked GO.db and org.Hs.eg.db packages (see resources/README.md)."""

import argparse
import gzip
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from exprbench.paths import RESOURCES

NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
ASPECTS = {"BP": "P", "MF": "F", "CC": "C"}
EDGES = {"isa": "is_a:", "part of": "relationship: part_of"}


def connect(packages: Path, name: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{next(packages.resolve().rglob(name)).as_uri()}?mode=ro", uri=True)


def metadata(database: sqlite3.Connection) -> dict[str, str]:
    return dict(database.execute("SELECT name, value FROM metadata"))


def grouped(database: sqlite3.Connection, query: str) -> dict[int, list[str]]:
    groups = defaultdict(list)
    for key, value in sorted(set(database.execute(query))):
        groups[key].append(value)
    return groups


def ontology_lines(go: sqlite3.Connection) -> Iterator[str]:
    yield from (
        "format-version: 1.2",
        f"data-version: releases/{metadata(go)['GOSOURCEDATE']}",
        "ontology: go",
    )
    alternatives = grouped(go, "SELECT _id, secondary FROM go_synonym WHERE secondary IS NOT NULL")
    edges = defaultdict(list)
    for domain in NAMESPACES:
        # GO.db hangs the three roots under a term of its own, "all".
        for key, kind, parent in go.execute(
            f"SELECT edge._id, relationship_type, go_id FROM go_{domain}_parents edge"
            " JOIN go_term ON go_term._id = _parent_id WHERE go_id != 'all'"
        ):
            if kind in EDGES:
                edges[key].append(f"{EDGES[kind]} {parent}")
    for key, term, name, domain in go.execute(
        "SELECT _id, go_id, term, ontology FROM go_term WHERE go_id != 'all' ORDER BY go_id"
    ):
        yield from ("", "[Term]", f"id: {term}", f"name: {name}", f"namespace: {NAMESPACES[domain]}")
        yield from (f"alt_id: {alternative}" for alternative in alternatives[key])
        yield from sorted(edges[key])
    yield from ("", "[Typedef]", "id: part_of", "name: part of", "is_transitive: true")


def annotation_lines(human: sqlite3.Connection) -> Iterator[str]:
    yield from ("!gaf-version: 2.1", f"!date-generated: {metadata(human)['GOEGSOURCEDATE']}")
    for domain, aspect in ASPECTS.items():
        for entrez, symbol, term, evidence in human.execute(
            f"SELECT DISTINCT gene_id, symbol, go_id, evidence FROM go_{domain}"
            " JOIN genes USING (_id) JOIN gene_info USING (_id) ORDER BY go_id, symbol, evidence, gene_id"
        ):
            cells = ["NCBIGene", entrez, symbol, "", term, "", evidence, "", aspect, "", "", "", "taxon:9606"]
            yield "\t".join([*cells, "", "", "", ""])


def gene_lines(human: sqlite3.Connection) -> Iterator[str]:
    yield "symbol\tentrez\ttype\taliases\tensembl"
    aliases = grouped(human, "SELECT _id, alias_symbol FROM alias")
    # NCBI's own mapping is nearly one to one; Ensembl's fills its gaps.
    ensembl = grouped(
        human,
        "SELECT _id, ensembl_id FROM ncbi2ensembl UNION SELECT _id, ensembl_id FROM ensembl"
        " WHERE ensembl_id NOT IN (SELECT ensembl_id FROM ncbi2ensembl)",
    )
    for key, symbol, entrez, kind in human.execute(
        "SELECT _id, symbol, gene_id, gene_type FROM genes JOIN gene_info USING (_id)"
        " JOIN genetype USING (_id) WHERE gene_type != 'biological-region'"
        " ORDER BY gene_type != 'protein-coding', CAST(gene_id AS INTEGER)"
    ):
        others = "|".join(alias for alias in aliases[key] if alias != symbol)
        yield "\t".join([symbol, entrez, kind, others, "|".join(ensembl[key])])


def transcript_lines(human: sqlite3.Connection) -> Iterator[str]:
    yield "refseq\tentrez"
    query = "SELECT accession, gene_id FROM refseq JOIN genes USING (_id) WHERE accession GLOB 'N[MR]_*'"
    yield from ("\t".join(row) for row in sorted(set(human.execute(query))))


def write(lines: Iterable[str], path: Path) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="folder into which both packages were unpacked")
    parser.add_argument("--output", type=Path, default=RESOURCES / "go")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    human = connect(arguments.packages, "org.Hs.eg.sqlite")
    write(ontology_lines(connect(arguments.packages, "GO.sqlite")), arguments.output / "go.obo.gz")
    write(annotation_lines(human), arguments.output / "human.gaf.gz")
    write(gene_lines(human), arguments.output / "genes.tsv.gz")
    write(transcript_lines(human), arguments.output / "refseq.tsv.gz")


if __name__ == "__main__":
    main()
