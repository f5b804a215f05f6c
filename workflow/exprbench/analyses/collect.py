"""Pass tables from the jobs of an analysis to the one that joins them."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import pandas as pd

from exprbench.tables import read_json, write_json


def write_pieces(
    pieces: Iterable[Mapping[str, pd.DataFrame]], path: str | Path, key: Mapping[str, str]
) -> None:
    """Store named tables, each with the job's `key` as its first columns."""

    def columns(table: pd.DataFrame) -> dict[str, list]:
        return {name: [value] * len(table) for name, value in key.items()} | table.to_dict("list")

    write_json([{name: columns(table) for name, table in piece.items()} for piece in pieces], path)


def marked(table: pd.DataFrame, published: Collection[str], prefiltered: Collection[str]) -> pd.DataFrame:
    """Add `optimistic`: for these methods, and for training or testing on these datasets."""
    datasets = table.filter(["train", "dataset"]).isin(list(prefiltered)).any(axis=1)
    return table.assign(optimistic=datasets | table["method"].isin(list(published)))


def join_pieces(paths: Iterable[str | Path]) -> dict[str, pd.DataFrame]:
    """Return each named table, with the rows of every file."""
    columns: dict[str, dict[str, list]] = {}
    for path in paths:
        for piece in read_json(path):
            for name, table in piece.items():
                for column, values in table.items():
                    columns.setdefault(name, {}).setdefault(column, []).extend(values)
    return {name: pd.DataFrame(table) for name, table in columns.items()}
