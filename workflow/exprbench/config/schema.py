"""Check a config against the schemas, fill in their defaults, and word what is wrong."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from exprbench.errors import InputError, suggest
from exprbench.paths import SCHEMAS

_EXPONENT = re.compile(r"[+-]?\d+\.?\d*[eE][+-]?\d+")
# Octal (010 is 8), base 60 (1:30 is 90), hexadecimal, and underscores other than between thousands.
_OTHER_NUMERAL = re.compile(r"[+-]?(0+[1-7][0-7]+|.*:.*|0[xb].*|(?![1-9]\d{0,2}(_\d{3})+$).*_.*)")
_CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e\u00ab")
_TYPE_WORDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a block of keys",
    "string": "text (in quotes if it looks like a number)",
}


def plain(value: Any) -> Any:
    """Return a copy made of plain dicts and lists, with keys as text (YAML reads `2019:` as a number)."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def read_exponents(value: Any) -> Any:
    """Turn `1e-4`, which YAML leaves as text, into a number."""
    if isinstance(value, dict):
        return {key: read_exponents(item) for key, item in value.items()}
    if isinstance(value, list):
        return [read_exponents(item) for item in value]
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value


def _types(schema: dict[str, Any]) -> list[str]:
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else declared


def _complete_properties(
    validator: Any, properties: dict[str, Any], instance: Any, schema: dict[str, Any]
) -> Iterator[ValidationError]:
    if isinstance(instance, dict):
        for key, rule in properties.items():
            if not isinstance(rule, dict):
                continue
            if instance.get(key) is None and "default" in rule and "null" not in _types(rule):
                instance.pop(key, None)  # a key left empty
            if key not in instance and "default" in rule:
                instance[key] = deepcopy(rule["default"])
            elif key in instance:
                instance[key] = _as_declared(instance[key], rule)
    yield from Draft202012Validator.VALIDATORS["properties"](validator, properties, instance, schema)


def _as_declared(value: Any, rule: dict[str, Any]) -> Any:
    types = _types(rule) + (_types(rule["items"]) if isinstance(rule.get("items"), dict) else [])
    if "string" in types or not {"number", "integer"} & set(types):
        return value
    value = read_exponents(value)
    return int(value) if "number" not in types and isinstance(value, float) and value.is_integer() else value


@cache
def _validator() -> Any:
    schemas = {
        path.name: yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in SCHEMAS.glob("*.schema.yaml")
    }
    for schema in schemas.values():
        schema.pop("$schema", None)  # or a $ref to it would switch to a validator without defaults
    resources = [(name, DRAFT202012.create_resource(schema)) for name, schema in schemas.items()]
    completing = validators.extend(Draft202012Validator, {"properties": _complete_properties})
    return completing(schemas["config.schema.yaml"], registry=Registry().with_resources(resources))


def _explain(error: ValidationError) -> str:
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    return f"{place.lstrip('.') or 'top level'}: {_fault(error)}"


def _fault(error: Any) -> str:
    value, schema = error.instance, error.schema
    match error.validator:
        case "additionalProperties":
            known = schema.get("properties", {})
            return " ".join(
                f"unknown key '{key}'. {suggest(key, known)}" for key in value if key not in known
            )
        case "enum":
            return f"{value!r} is not allowed. {suggest(value, error.validator_value)}"
        case "type":
            found = "nothing. Give it a value, or leave the key out" if value is None else repr(value)[:80]
            return f"expected {' or '.join(_TYPE_WORDS[name] for name in _types(schema))}, but found {found}."
        case "pattern":
            return f"{value!r} is not allowed. {schema.get('patternMeaning', schema.get('description', ''))}"
        case _:
            return f"{error.message}."


def validated(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return a copy of the config with every default filled in."""
    complete = plain(config)
    faults = dict.fromkeys(_explain(error) for error in _validator().iter_errors(complete))
    if faults:
        raise InputError("\n  ".join(list(faults)[:10]))
    return complete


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


def refuse_misread_yaml(path: Path) -> None:
    """Stop where YAML would silently read something else: it keeps only the last of two equal keys, say."""
    pending, visited = [yaml.compose(path.read_bytes(), yaml.CSafeLoader)], set()
    while pending:
        node = pending.pop()
        if id(node) in visited:
            continue
        visited.add(id(node))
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
