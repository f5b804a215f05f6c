"""Turn text cells into numbers, with either decimal mark."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exprbench.arrays import Bools, Floats
from exprbench.data.formats.source import Source
from exprbench.errors import InputError

_PLAIN = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$"
_COMMA_DECIMAL = r"^[+-]?\d*,\d+([eE][+-]?\d+)?$"
_GROUPED = r"^[+-]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{decimal}]\d+)?$"
_SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"


def _matching(cells: pa.StringArray, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _digit_at_end(cells: pa.StringArray) -> Bools:
    """Pick out likely numbers from the bytes, which is ten times faster than a pattern."""
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    if ends[-1] == ends[0]:
        return np.zeros(len(cells), dtype=bool)
    text = np.frombuffer(data, np.uint8)
    first, last = text.take(ends[:-1], mode="clip"), text.take(ends[1:] - 1, mode="clip")
    return (ends[1:] > ends[:-1]) & (last >= ord("0")) & (last <= ord("9")) & (first <= ord("9"))


def _cast(cells: pa.StringArray, chosen: Bools) -> Floats:
    """Convert the chosen cells and give NaN for the rest, by marking those as null without a copy."""
    valid = np.packbits(np.r_[np.zeros(cells.offset, dtype=bool), chosen], bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    masked = pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)
    return pc.cast(masked, pa.float64()).to_numpy(zero_copy_only=False, writable=True)


class NumberParser:
    """Parses the blocks of one file, remembering its decimal mark once the cells have shown it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.decimal: str | None = source.options.get("decimal")
        self._has_text = False  # until then, cells need no sifting

    def parse(self, cells: pa.StringArray, wanted: Bools) -> Floats:
        """Return the value of each wanted cell that is a number, and NaN for the others."""
        likely = _digit_at_end(cells) & wanted if self._has_text else wanted
        if self.decimal is None:
            self._refuse_grouping_points(cells.take(np.flatnonzero(likely[:100_000])[:2000]))
        try:
            numbers = _cast(cells, likely if self.decimal != "," else np.zeros_like(likely))
            rest = np.flatnonzero(wanted & np.isnan(numbers))
        except pa.ArrowInvalid:
            if not self._has_text:
                self._has_text = True
                return self.parse(cells, wanted)
            numbers, rest = np.full(len(cells), np.nan), np.flatnonzero(wanted)
        if len(rest):
            numbers[rest] = self._parse_carefully(cells.take(rest))
        return numbers

    def _parse_carefully(self, cells: pa.StringArray) -> Floats:
        cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\N{MINUS SIGN}", "-")
        self.decimal = self.decimal or self._find_decimal(cells)
        decimal = self.decimal or "."
        group = _SPACES + ("," if decimal == "." else ".")
        grouped = _matching(cells, _GROUPED.format(group=group, decimal=decimal))
        if grouped.any():
            cells = pc.if_else(grouped, pc.replace_substring_regex(cells, f"[{group}]", ""), cells)
        cells = pc.replace_substring(cells, decimal, ".")
        return _cast(cells, _matching(cells, _PLAIN))

    def _refuse_grouping_points(self, cells: pa.StringArray) -> None:
        """Among counts such as 87 and 950, a cell such as 1.234 is probably over a thousand."""
        pointed = cells.filter(_matching(cells, r"\."))
        if not len(pointed) or not _matching(pointed, r"^[1-9]\d{0,2}(\.\d{3})+$").all():
            return
        if _matching(cells, r"^\d{3}$").any() and not _matching(cells, r"^\d{4}").any():
            raise self._ambiguous(pointed[0].as_py())

    def _find_decimal(self, cells: pa.StringArray) -> str | None:
        if not pc.any(pc.match_substring(cells, ",")).as_py():
            return None
        as_point = _matching(cells, _PLAIN) | _matching(cells, _GROUPED.format(group=",", decimal="."))
        as_comma = _matching(cells, _COMMA_DECIMAL) | _matching(
            cells, _GROUPED.format(group=".", decimal=",")
        )
        marked = _matching(cells, "[.,]")
        for_point, for_comma = (marked & as_point & ~as_comma).sum(), (as_comma & ~as_point).sum()
        if for_point or for_comma:
            return "," if for_comma > for_point else "."
        if (as_point & as_comma).any():
            raise self._ambiguous(cells.filter(as_point & as_comma)[0].as_py())
        return None

    def _ambiguous(self, cell: str) -> InputError:
        point, comma = (self.source.setting("decimal", f'"{mark}"') for mark in ".,")
        return self.source.error(
            f"the mark in '{cell}' could set off decimals or thousands. Set {comma} or {point}."
        )
