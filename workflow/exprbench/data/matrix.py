"""Tell apart the expression values in a matrix file from what it says about samples and features."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.data.annotation import ANNOTATION_COLUMNS, ARRAY_PROBES
from exprbench.data.cells import SUMMARIES, column_key, folded, listed
from exprbench.data.formats.grid import Grid
from exprbench.data.formats.read import read_grid
from exprbench.data.formats.source import MAX_SAMPLES, Source
from exprbench.data.orientation import EDGE, samples_in_rows
from exprbench.data.record import Record
from exprbench.data.symbols import current_genes
from exprbench.errors import suggest

_FEATURE_COLUMNS = {"index", "chr", "chromosome", "start", "end", "strand", "length", "genelength"}
_FEATURE_COLUMNS |= {"basemean", "logfc", "log2foldchange", "pvalue", "padj", "fdr", "efflength"}
_FEATURE_COLUMNS |= {"description", "gweight", *(key for keys in ANNOTATION_COLUMNS.values() for key in keys)}
# As features, such numbers could give the class away.
_CLINICAL = re.compile(
    r"(^|[^a-z0-9])(age|sex|gender|stage|grade|time|days|months|years|event|status|label|class|outcome|batch|"
    r"group|survival|os|dfs|rfs|pfs|dss|dmfs|response|relapse|recurrence|censored|diagnosis|target|patient|"
    r"eweight)($|[^a-z0-9])"
)
_WORD = re.compile(r"[a-z]{2}")
_WORDED_GENE = re.compile(r"(?i)orf\d|_at$|mir-?\d|let-?7|rna")


@dataclass
class Matrix:
    """`values` is samples by features. `fields` has a row per sample, and `annotation` one per feature."""

    values: Floats
    samples: list[str]
    features: list[str]
    fields: pd.DataFrame
    annotation: pd.DataFrame
    samples_named: bool = True
    features_named: bool = True


def read_expression(source: Source, table: pd.DataFrame | None, wanted: list[str], record: Record) -> Matrix:
    """Read a matrix file. `table` is its sample table, and `wanted` the fields that the table lacks."""
    grid, sample_data, feature_data = read_grid(source)
    listed_fields = source.options.get("fields", [])
    field_keys = {column_key(name) for name in [*wanted, *listed_fields]}
    _check_header(source, grid)
    if sample_data is None and samples_in_rows(source, grid, table, field_keys):
        grid = grid.transposed()
        record.step("Read the matrix with samples in rows.")
    if sample_data is None:
        grid, feature_data = _split_annotation(grid, table, record)
    grid, fields, kept = _split_fields(grid, field_keys, record)
    for name in listed_fields:
        if column_key(name) not in map(column_key, fields.columns):
            raise source.error(
                f"`fields` lists '{name}', which is not there. {suggest(name, fields.columns)}"
            )
    _check_numbers(source, grid)
    if sample_data is not None:
        fields = pd.concat([fields, sample_data.reset_index(drop=True)], axis=1)

    n_features, n_samples = grid.numbers.shape
    names, named = grid.columns, grid.columns is not None
    if names is not None and source.options.get("sample_names") == "classes":
        fields["class"], named = pd.array(names, "str"), False
    elif names is not None and column_key(grid.corner) in field_keys - set(map(column_key, fields.columns)):
        fields[grid.corner] = pd.array(names, "str")
    if names is None or not named:
        names = [f"S{number}" for number in range(1, n_samples + 1)]
    _check_names(source, names)
    features = grid.rows or [f"F{number}" for number in range(1, n_features + 1)]
    if n_samples == 1 and len(features) > 10 and 2 * len(set(features)) <= len(features):
        raise source.error(
            "it seems to hold one value in each row, with names that repeat. Reshape it to a row for each "
            "feature and a column for each sample."
        )
    assert feature_data is not None
    annotation = feature_data[kept].reset_index(drop=True)
    return Matrix(grid.numbers.T, names, features, fields, annotation, named, grid.rows is not None)


def _mostly_words(grid: Grid) -> Bools:
    """Mark the rows with more words than numbers. Cells such as "7.5%" are faulty numbers, not words."""
    words = grid.words()
    words = words[~words["text"].str.fullmatch(r"[<>]?[-+]?[\d.,]+ ?%?")]
    counts = np.bincount(words["row"], minlength=len(grid.numbers))
    mostly = counts > 0
    mostly[mostly] = counts[mostly] > np.isfinite(grid.numbers[mostly]).sum(axis=1)
    return mostly


def _blank(grid: Grid) -> Bools:
    """Mark the rows with no name and no number."""
    blank = np.array([not name for name in grid.rows]) if grid.rows else np.zeros(len(grid.numbers), bool)
    blank[blank] = np.isnan(grid.numbers[blank]).all(axis=1)
    return blank


def _text_table(grid: Grid, chosen: Bools, names: Collection[str]) -> pd.DataFrame:
    cells = {row: grid.row_text(row) for row in np.flatnonzero(chosen).tolist()}
    table = pd.DataFrame(cells, index=range(grid.numbers.shape[1]), dtype="str")
    return table.set_axis([name for name, taken in zip(names, chosen, strict=True) if taken], axis=1)


def _split_annotation(grid: Grid, table: pd.DataFrame | None, record: Record) -> tuple[Grid, pd.DataFrame]:
    """Take out the columns that describe features."""
    turned = grid.transposed()
    names = turned.rows or [""] * len(turned.numbers)
    samples = set() if table is None else {folded(cell) for cell in pd.unique(table.to_numpy().ravel())}
    known = np.array([column_key(name) in _FEATURE_COLUMNS | SUMMARIES for name in names])
    described = (known | _mostly_words(turned)) & [not name or folded(name) not in samples for name in names]
    annotation = _text_table(turned, described, names)
    if described.any():
        record.step(f"Took {listed(annotation.columns)} to describe the features, not to be samples.")
    kept = ~described & ~_blank(turned)
    if kept.all():
        return grid, annotation
    narrowed = turned.select_rows(kept).transposed()
    narrowed.lines = grid.lines
    return narrowed, annotation


def _split_fields(grid: Grid, field_keys: set[str], record: Record) -> tuple[Grid, pd.DataFrame, Bools]:
    """Take out the rows that describe samples. Also return which rows remain."""
    height = len(grid.numbers)
    names = list(grid.rows or [""] * height)
    described, other = _mostly_words(grid), _blank(grid)
    # Words beside a gene's numbers, such as "Undetermined", are faulty cells.
    if mixed := [row for row in np.flatnonzero(described) if np.isfinite(grid.numbers[row]).any()]:
        described[mixed] = [not _is_measured(names[row]) for row in mixed]
    keys = pd.Series(names, dtype="str").str.lower().str.replace(r"[^\pL\pN]+", "", regex=True)
    described |= keys.isin(field_keys).to_numpy()
    for row in {*range(min(EDGE, height)), *range(max(height - EDGE, 0), height)}:
        described[row] |= len(names[row].split()) <= 3 and bool(_CLINICAL.search(folded(names[row])))
    first = int(np.argmax(~other | described))
    if grid.rows and not names[first]:
        names[first], described[first] = "class", True
    described |= _words_beside(described, names)
    totals = keys.isin(SUMMARIES).to_numpy()
    record.remove("feature", np.array(names, dtype=object)[totals], "a total or average")
    other |= totals
    if grid.corner:
        other |= np.array(names, dtype=object) == grid.corner  # the header again
    described &= ~other | (np.arange(height) == first)
    fields = _text_table(grid, described, names)
    record.remove("feature", fields.columns, "describes the samples, and is no measurement")
    kept = ~described & ~other
    return grid.select_rows(kept), fields, kept


def _is_measured(name: str) -> bool:
    """Whether a name is beyond doubt a gene's or a probe's."""
    return bool(re.match(ARRAY_PROBES, name)) or current_genes([name])["how"].iloc[0] in (
        "current",
        "ensembl",
    )


def _words_beside(described: Bools, names: list[str]) -> Bools:
    """Mark rows such as "tumor_size" that adjoin the fields, where features are not named in words."""
    if described.all() or not described.any():
        return described
    worded = np.array([bool(_WORD.search(name)) and not _WORDED_GENE.search(name) for name in names])
    if worded[~described].mean() > 0.25:
        return described
    runs = np.cumsum(~(described | worded))
    return worded & np.isin(runs, runs[described])


def _check_header(source: Source, grid: Grid) -> None:
    """Without a header, as HTSeq writes, the first gene's values would pass for the samples' names."""
    numeric = grid.columns and all(
        re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?|na", folded(n)) for n in grid.columns
    )
    if numeric and grid.corner and _is_measured(grid.corner):
        raise source.error(
            f"the first row holds the values of '{grid.corner}'. Add a header that names the samples."
        )


def _check_numbers(source: Source, grid: Grid) -> None:
    if not grid.numbers.size or np.isnan(grid.numbers).all():
        raise source.error(
            "no expression values were found. The file should hold numbers, with feature ids down the first "
            "column and sample names across the header, or the other way round."
        )
    words = grid.words()
    if len(words):
        row, column, text = words.iloc[0]
        feature = grid.rows[row] if grid.rows else row + 1
        sample = grid.columns[column] if grid.columns else column + 1
        place = "" if grid.lines is None else f"row {grid.lines[row]}, "
        others = f" ({len(words) - 1:,} more cells hold text)" if len(words) > 1 else ""
        raise source.error(
            f"{place}feature '{feature}', sample '{sample}': '{text}' is not a number{others}. "
            "Correct it, or leave the cell empty if the value is missing."
        )


def _check_names(source: Source, names: list[str]) -> None:
    if len(names) > MAX_SAMPLES:
        raise source.error(
            f"{len(names):,} samples is beyond the limit of {MAX_SAMPLES:,}. "
            f"If these are features, say which way the matrix lies: {source.setting('samples_in', 'rows')}."
        )
    if "" in names:
        raise source.error(f"sample {names.index('') + 1} has values but no name. Give it one.")
    repeated = pd.Index(names)[pd.Index([folded(name) for name in names]).duplicated()].unique()
    if len(repeated):
        raise source.error(
            f"several samples are named {listed(repeated)}. Give each its own name or, if these are "
            f"the classes, set {source.setting('sample_names', 'classes')}."
        )
