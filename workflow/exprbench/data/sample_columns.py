"""Tell which way a matrix lies, and which of its columns are samples."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.data.annotation import GENE_HEADINGS
from exprbench.data.cells import SUMMARIES, column_key, listed
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.layouts import FEATURE_NUMBERS, Layout, headings_like
from exprbench.data.formats.raw_matrix import RawMatrix
from exprbench.data.matching import named_exactly, named_in
from exprbench.data.symbols import are_measured
from exprbench.errors import suggest

_NO_SAMPLES = {"description", *SUMMARIES, *(key for keys in GENE_HEADINGS.values() for key in keys)}
_QUANTITY = re.compile(r"(?i)\*: .*|[\W_]+([fr]pkm|[ct]pm|counts?)[\W_]*|([fr]pkm|[ct]pm|counts?)[\W_]+")
_ENOUGH_FEATURES = 20  # to compare columns by their values


def samples_in_rows(file: InputFile, raw: RawMatrix, table: pd.DataFrame | None, fields: set[str]) -> bool:
    """`table` is the sample table, and `fields` the keys of those that the matrix itself should hold."""
    if file.settings.samples_in:
        return file.settings.samples_in == "rows"
    clues = _clues(file, raw, table, fields)
    return next((for_rows > for_columns for for_rows, for_columns in clues if for_rows != for_columns), False)


def _clues(
    file: InputFile, raw: RawMatrix, table: pd.DataFrame | None, fields: set[str]
) -> Iterator[tuple[float, float]]:
    """Yield the evidence for rows and for columns, the surest first."""
    rows, columns = raw.rows or [], raw.columns or []
    height, width = raw.numbers.shape
    some = [names[:: len(names) // 500 + 1] for names in (rows, columns)]
    if file.settings.sample_names == "classes":
        yield 2 * len(set(rows)) <= len(rows) > 0, 2 * len(set(columns)) <= len(columns) > 0
    if table is not None and not table.attrs.get("by_position"):
        in_rows, in_columns = (named_in(names, table).sum() / max(len(names), 1) for names in some)
        yield in_rows, in_columns
    if fields:
        yield not fields.isdisjoint(map(column_key, columns)), not fields.isdisjoint(map(column_key, rows))
    if table is not None:
        yield height == len(table), width == len(table)
    yield _are_features(some[1]), _are_features(some[0])
    yield raw.rows is None, raw.columns is None
    yield width > max(height, 1000), False


def _are_features(names: list[str]) -> bool:
    """Sample names such as C2 and F3 are also genes, so they do not count."""
    known = are_measured([name for name in names if not re.fullmatch(r"[A-Za-z]\d+", name)])
    return known.sum() > max(2, len(names) / 4)


def sample_names(
    file: InputFile, columns: RawMatrix, layout: Layout | None, table: pd.DataFrame | None
) -> list[str | None]:
    """Return the sample in each row of `columns`, a transposed matrix, or None where there is none."""
    headings = columns.rows or []
    names: list[str | None] = list(headings)
    named = named_in(headings, table) if table is not None else np.zeros(len(names), dtype=bool)
    skipped = _chosen(file, "skip_columns", headings) | columns.blank_rows()
    known = np.array([column_key(name) in _NO_SAMPLES for name in headings], dtype=bool)
    known |= headings_like(FEATURE_NUMBERS, headings) | headings_like(
        layout.others if layout else "", headings
    )
    # A column of words is a faulty sample if the table names it.
    kept = ~skipped & (named | ~(known | columns.worded_rows()))
    if file.settings.columns:
        patterns = [_as_regex(pattern) for pattern in file.settings.columns]
        kept = _chosen(file, "columns", headings) & (kept | np.isin(headings, file.settings.columns))
    elif layout and layout.samples:
        patterns = [_strand(columns) if layout.tool == "STAR" else layout.samples]
        kept = ~skipped & headings_like(patterns[0], headings)
    else:
        patterns = []
        if file.settings.sample_names != "classes" and not named[kept].all():
            kept[kept] = _belong_together(file, columns.select_rows(kept), named[kept])
    for at in np.flatnonzero(kept & ~named_exactly(headings, table)):
        for match in filter(None, (re.fullmatch(pattern, headings[at], re.I) for pattern in patterns)):
            names[at] = next(filter(None, match.groups()), "" if kept.sum() == 1 else headings[at])
    return [name if is_sample else None for name, is_sample in zip(names, kept, strict=True)]


def _as_regex(pattern: str) -> str:
    return re.escape(pattern).replace(r"\*", "(.*)")


def _chosen(file: InputFile, key: str, headings: list[str]) -> Bools:
    chosen = np.zeros(len(headings), dtype=bool)
    for pattern in getattr(file.settings, key):
        if not any(matching := headings_like(_as_regex(pattern), headings)):
            raise file.error(f"there is no column '{pattern}' for `{key}`. {suggest(pattern, headings)}")
        chosen |= matching
    return chosen


def _strand(columns: RawMatrix) -> str:
    """STAR counts each way. In a stranded library nearly all the genes' reads lie on one strand."""
    genes = ~np.char.startswith(np.array(columns.columns or [""]), "N_")
    reads = dict(zip(columns.rows or [], np.nansum(columns.numbers * genes, axis=1), strict=True))
    first, second = reads.get("stranded_first", 0), reads.get("stranded_second", 0)
    return (
        "stranded_first" if first > 4 * second else "stranded_second" if second > 4 * first else "unstranded"
    )


def _belong_together(file: InputFile, columns: RawMatrix, named: Bools) -> Bools:
    """Leave out the columns unlike those that a table names. Without a table, stop at such a column."""
    names = np.array(columns.rows, dtype=object)
    values = columns.numbers[:, :: columns.numbers.shape[1] // 2000 + 1]
    values = values[:, np.isfinite(values).mean(axis=0) > 0.9]
    if values.shape[1] < _ENOUGH_FEATURES:
        return np.ones(len(names), dtype=bool)
    values = np.nan_to_num(values, posinf=0, neginf=0)
    if named.any():
        unlike = _unlike(values, named)
        _refuse_two_sets(file, names[~unlike], values[~unlike])
        return ~unlike
    _refuse_two_sets(file, names, values)
    shapes = [re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", name)) for name in names]
    sizes = Counter(shapes)
    usual = np.array(["0" in shape and sizes[shape] > 1 for shape in shapes], dtype=bool)  # a numbered series
    if len(names) > 2 and (odd := list(dict.fromkeys(names[_unlike(values, usual)]))):
        raise file.error(
            f"the numbers under {listed(odd)} are unlike the other columns, or averages of them. If they are "
            f"no samples, set {file.setting('skip_columns', json.dumps(odd))}, and otherwise "
            f"{file.setting('columns', json.dumps('*'))}."
        )
    return np.ones(len(names), dtype=bool)


def _spreads(values: Floats) -> Floats:
    low, high = np.percentile(values, [5, 95], axis=1)
    return high - low


def _unlike(values: Floats, sure: Bools) -> Bools:
    """Mark the other rows that do not rank the features as the `sure` ones do.

    Where even those disagree, as after centring each gene, a row must also be on another scale.
    """
    if sure.all():
        return ~sure
    peers = np.arange(len(values))[:: len(values) // 100 + 1]
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy() - (values.shape[1] + 1) / 2
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1)
    likeness = ranks @ ranks[peers].T
    likeness[peers, np.arange(len(peers))] = np.nan
    likeness = np.nanpercentile(likeness, 75, axis=1)  # a class of samples need only be like itself
    measures = np.array([likeness, _spreads(values), np.median(values, axis=1), (values < 0).mean(axis=1)])
    usual_likeness, usual_spread, *usual = np.median(measures[:, sure] if sure.any() else measures, axis=1)
    _, spread, middle, negative = measures
    rescaled = (spread > 3 * usual_spread) | (3 * spread < usual_spread)
    rescaled |= (abs(middle - usual[0]) > usual_spread) | (abs(negative - usual[1]) > 0.3)
    return ~sure & ((likeness < 0.4) & (rescaled | (usual_likeness > 0.7)) | _derived(values, sure))


def _derived(values: Floats, sure: Bools) -> Bools:
    """Mark the rows that are sums or means of the `sure` ones, such as a class's average."""
    varying = values[:, np.ptp(values[sure], axis=0) > 0] if sure.any() else values
    if not 1 < sure.sum() < varying.shape[1] / 3:
        return np.zeros_like(sure)
    scaled = (varying / varying[sure].std(axis=0)).T
    fitted = scaled[:, sure] @ np.linalg.lstsq(scaled[:, sure], scaled, rcond=None)[0]
    return np.median(abs(scaled - fitted), axis=0) < 0.02


def _refuse_two_sets(file: InputFile, names: np.ndarray, values: Floats) -> None:
    """Sets such as A_raw and A_scaled differ from a patient's A_tumour and A_normal by their numbers."""
    sets: dict[str, dict[str, int]] = defaultdict(dict)
    for at, name in enumerate(names):
        sets["*"][name] = at
        for mark in re.finditer(r"[\W_]+", name):
            sets[f"*{name[mark.start() :]}"][name[: mark.start()]] = at
            sets[f"{name[: mark.end()]}*"][name[mark.end() :]] = at
    large = {pattern: places for pattern, places in sets.items() if len(places) > max(1, len(names) / 6)}
    whole, spread = (values % 1 == 0).all(axis=1), _spreads(values)
    for one, own in large.items():
        for other, others in large.items():
            if other in ("*", one) or not others.keys() <= own.keys():
                continue
            first, second = [own[stem] for stem in others], list(others.values())
            low, high = sorted([np.median(spread[first]), np.median(spread[second])])
            if (whole[first] != whole[second]).all() or high > 10 * low or _QUANTITY.fullmatch(other):
                keep_first = ("skip_columns", other) if one == "*" else ("columns", one)
                raise file.error(
                    f"there are two sets of columns for the same samples, such as '{names[first[0]]}' and "
                    f"'{names[second[0]]}'. Set {file.setting(keep_first[0], json.dumps(keep_first[1]))} or "
                    f'{file.setting("columns", json.dumps(other))}. If all are samples, give "*".'
                )
