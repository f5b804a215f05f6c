"""Turn the samples' attributes into a table with one column per field."""

import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from exprbench.data.geo.soft import Attributes

_FREE_TEXT = ("characteristics", "characteristics_ch2", "description")
# These always mean GEO's own field. Any other name goes to the submitter's key, such as `Status`.
_RESERVED = {"title", "source_name", "geo_accession", *_FREE_TEXT}
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_COLON = (re.compile(r":(\s|$)"), re.compile(r":(?!//)"))
_EQUALS = (re.compile("="),)
_LONGEST_KEY = 200

Pair = tuple[str, str]


def _masked(text: str) -> str:
    """Blank out brackets, where separators separate nothing: `relapse (1=yes; 0=no): 1`."""
    return _BRACKETS.sub(lambda match: "\0" * len(match[0]), text)


def _pair(text: str, separators: tuple[re.Pattern[str], ...] = _COLON + _EQUALS) -> Pair:
    """Return key and value, with "" as the key of a keyless cell."""
    masked = _masked(text)
    for separator in separators:
        if match := separator.search(masked):
            key = text[: match.start()].strip()
            if len(key) <= _LONGEST_KEY and any(map(str.isalpha, key)):
                return key, text[match.end() :].strip()
    return "", text.strip()


def _pairs(cell: str, separator: str | None) -> Iterator[Pair]:
    masked = _masked(cell)
    if not separator or separator not in masked:
        yield _pair(cell)
        return
    uses_equals = masked.count("=") > masked.count(":")
    start = 0
    for piece in masked.split(separator):
        text = cell[start : start + len(piece)]
        start += len(piece) + len(separator)
        key, value = _pair(text, _EQUALS if uses_equals else _COLON + _EQUALS)
        # A heading can precede the first pair: `Clinical information: Size=2; Status=recur`.
        yield (_pair(key, _COLON)[1] or key, value) if uses_equals else (key, value)


class _Fields:
    """Each field's values by sample. Spellings of a name that differ only in case are one field."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._values: dict[str, dict[str, list[str]]] = {}

    def add(self, name: str, sample: str, value: str) -> None:
        if value:
            name = self.names.setdefault(name.casefold(), name)
            self._values.setdefault(name, {}).setdefault(sample, []).append(value)

    def columns(self, numbered: bool) -> Iterator[tuple[str, dict[str, str]]]:
        for name, cells in self._values.items():
            yield name, {sample: "; ".join(dict.fromkeys(values)) for sample, values in cells.items()}
            if numbered and any(len(set(values)) > 1 for values in cells.values()):
                for at in range(max(map(len, cells.values()))):
                    parts = {sample: values[at] for sample, values in cells.items() if at < len(values)}
                    yield f"{name}.{at + 1}", parts


def _free_text(samples: dict[str, Attributes], field: str, separator: str | None) -> tuple[_Fields, _Fields]:
    """Return the keyed and the keyless cells of one attribute. Keys come from cells, never from rows."""
    cells = {
        sample: [" ".join(cell.split()) for cell in attributes.get(field, [])]
        for sample, attributes in samples.items()
    }
    parsed = {cell: list(_pairs(cell, separator)) for cell in set().union(*cells.values())}
    uses = Counter(key.casefold() for own in cells.values() for cell in own for key, _ in parsed[cell])
    keyed, keyless = _Fields(), _Fields()
    for sample, own in cells.items():
        for cell in own:
            for key, value in parsed[cell]:
                if not key:
                    keyless.add(field, sample, value)
                elif field == "description" and len(parsed[cell]) == uses[key.casefold()] == 1:
                    keyless.add(field, sample, cell)  # prose with a colon, such as `Patient 7: tumour`
                else:
                    keyed.add(f"{key}_ch2" if field.endswith("_ch2") else key, sample, value)
    return keyed, keyless


def sample_table(samples: dict[str, Attributes], separator: str | None = None) -> pd.DataFrame:
    """Return a text table by sample. With a `separator`, cells that pack many pairs are split at it."""
    samples = {
        sample: {name.removesuffix("_ch1"): cells for name, cells in attributes.items()}
        for sample, attributes in samples.items()
    }
    columns: dict[str, dict[str, str]] = {}
    taken = set(_RESERVED)

    def add(name: str, cells: dict[str, str], prefix: str) -> None:
        name = f"{prefix}_{name}" if name.casefold() in taken else name
        taken.add(name.casefold())
        columns[name] = cells

    for field in _FREE_TEXT:
        keyed, keyless = _free_text(samples, field, separator)
        for name, cells in keyed.columns(numbered=True):
            if columns.get(name) != cells:  # descriptions often repeat the characteristics
                add(name, cells, field)
        columns.update(keyless.columns(numbered=True))

    own = _Fields()
    for sample, attributes in samples.items():
        for name, values in attributes.items():
            if name not in _FREE_TEXT and not name.startswith("contact_"):
                for value in values:
                    own.add(name, sample, " ".join(value.split()))
    for name, cells in own.columns(numbered=False):
        if name in _RESERVED:
            columns[name] = cells
        else:
            add(name, cells, "sample")
    table = {name: [cells.get(sample) for sample in samples] for name, cells in columns.items()}
    return pd.DataFrame(table, index=pd.Index(list(samples), name="sample", dtype="str"), dtype="str")
