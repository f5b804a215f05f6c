"""How names and values in users' files are compared. Light enough to import while parsing the config."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "nd", "n.d.", "--", "---", "?", "."]
)
# In a label these may well be classes, as in "metastasis: none" or "ER: -".
MISSING_NUMBER = MISSING | {"-", "\N{EN DASH}", "\N{EM DASH}", "none", "missing", "unknown"}

SUMMARIES = frozenset(["total", "totals", "grandtotal", "sum", "mean", "average", "median"])

NUMERAL = re.compile(r"[-+\N{MINUS SIGN}]?(\d+([.,'\s]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?")
_INVISIBLE = dict.fromkeys([0, 0x200B, 0xFEFF])
_BOOLEANS = {True: {"true", "yes", "on"}, False: {"false", "no", "off"}}


def folded(text: object) -> str:
    """Return text without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(_INVISIBLE).casefold().split())


def value_key(value: object) -> str:
    """Like `folded`, and the same for 4, "4" and "4.0"."""
    text = folded(value)
    return f"{float(text.replace(',', '.')):.15g}" if _NUMBER.fullmatch(text) else text


def value_keys(values: Iterable[object]) -> set[str]:
    """Return the keys of the cells that configured values match. YAML has turned `yes` into True."""
    keys: set[str] = set()
    for value in values:
        keys |= _BOOLEANS[value] if isinstance(value, bool) else {value_key(value)}
    return keys


def column_key(name: object) -> str:
    """Return the same key for "Gene Symbol", "gene_symbol" and "Gene.symbol"."""
    return re.sub(r"[\W_]+", "", folded(name))


def listed(names: Iterable[object], most: int = 5) -> str:
    """Return the first few names, for a message."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
