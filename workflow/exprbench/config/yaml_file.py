"""Read a config file, and stop where YAML would silently read something else than was meant."""

import re
from pathlib import Path
from typing import Any

import yaml

from exprbench.config.base import MAX_CONFIG_VALUES
from exprbench.errors import InputError

# Octal (010 is 8), base 60 (1:30 is 90), hexadecimal, and underscores other than between thousands.
_OTHER_NUMERAL = re.compile(r"[+-]?(0+[1-7][0-7]+|.*:.*|0[xb].*|(?![1-9]\d{0,2}(_\d{3})+$).*_.*)")
_CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e\u00ab")


def _refuse_misread_value(node: yaml.ScalarNode) -> None:
    text, place = node.value, f"line {node.start_mark.line + 1}"
    if node.style:  # in quotes
        return
    if text.startswith(_CURLY_QUOTES):
        raise InputError(f"{place}: {text} has a word processor's curly quotes. Type straight ones (\").")
    if text.startswith("\N{NO-BREAK SPACE}"):
        raise InputError(f"{place} is indented with no-break spaces, as web pages are. Type ordinary spaces.")
    if node.tag.endswith((":int", ":float")) and _OTHER_NUMERAL.fullmatch(text):
        raise InputError(
            f'{place}: YAML reads {text} as the number {yaml.safe_load(text)}. Write "{text}", in quotes, '
            "or else a plain number."
        )


def read_config(path: Path) -> Any:
    try:
        text = path.read_bytes()
        _refuse_misread_nodes(yaml.compose(text, yaml.CSafeLoader))
        return yaml.load(text, yaml.CSafeLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"it cannot be read: {error}") from None


def _refuse_misread_nodes(root: yaml.Node | None) -> None:
    """YAML keeps only the last of two equal keys, say."""
    pending, size = [root], 0
    while pending:
        node, size = pending.pop(), size + 1
        if size + len(pending) > MAX_CONFIG_VALUES:  # before loading, which writes out each `<<: *alias`
            raise InputError(
                f"with its aliases written out, it passes the limit of {MAX_CONFIG_VALUES:,} values."
            )
        if isinstance(node, yaml.ScalarNode):
            _refuse_misread_value(node)
        elif isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                line = key.start_mark.line + 1
                if str(key.value) in lines:
                    raise InputError(
                        f"the key '{key.value}' is on lines {lines[key.value]} and {line}. "
                        "Rename or remove one."
                    )
                lines[str(key.value)] = line
                pending += [value, key]
