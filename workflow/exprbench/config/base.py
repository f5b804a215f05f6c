"""What every block of settings shares: strict types, and faults in plain words."""

import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import ErrorDetails

from exprbench.errors import InputError, suggest

MAX_CONFIG_VALUES = 200_000
MAX_CONFIG_DEPTH = 30

_EXPONENT = re.compile(r"[+-]?\d+\.?\d*[eE][+-]?\d+")
_EXPECTED = {
    "bool_type": "true or false",
    "dict_type": "a block of keys",
    "float_type": "a number",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a block of keys",
    "string_type": "text (in quotes if it looks like a number)",
}
T = TypeVar("T")


def plain(config: Any) -> Any:
    """Return a copy made of dicts, lists and scalars, with keys as text (YAML reads `2019:` as a number)."""
    size = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal size
        size += 1
        if size > MAX_CONFIG_VALUES or depth > MAX_CONFIG_DEPTH:
            raise InputError(
                f"with its aliases written out, it passes the limit of {MAX_CONFIG_VALUES:,} values "
                f"or {MAX_CONFIG_DEPTH} levels."
            )
        if isinstance(value, Mapping):
            return {str(key): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [copy(item, depth + 1) for item in value]
        if type(value).__module__ == "numpy":
            return value.tolist()
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    return copy(config, 0)


def read_exponents(value: Any) -> Any:
    """Turn `1e-4`, which YAML leaves as text, into a number."""
    if isinstance(value, dict):
        return {key: read_exponents(item) for key, item in value.items()}
    if isinstance(value, list):
        return [read_exponents(item) for item in value]
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value


def _read_whole(value: Any) -> Any:
    value = read_exponents(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _refuse_repeats(items: list[T]) -> list[T]:
    for at, item in enumerate(items):
        if item in items[:at]:
            raise ValueError(f"item {at + 1} is there twice. List it once.")
    return items


def _mismatch(expected: str, value: Any) -> str:
    found = "nothing. Give it a value, or leave it out" if value is None else repr(value)[:80]
    return f"expected {expected}, but found {found}."


def expecting(words: str) -> WrapValidator:
    """Give one message for a value that fits no member of a union."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(_mismatch(words, value)) from None

    return WrapValidator(validate)


def matching(pattern: str, advice: str) -> AfterValidator:
    def validate(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"{value!r} is not allowed. {advice}")
        return value

    return AfterValidator(validate)


Whole = Annotated[int, BeforeValidator(_read_whole)]
Number = Annotated[float, BeforeValidator(read_exponents)]
Count = Annotated[Whole, Field(ge=1)]
Share = Annotated[Number, Field(gt=0, le=1)]
Text = Annotated[str, Field(min_length=1)]
Distinct = Annotated[list[T], AfterValidator(_refuse_repeats)]
Choices = Annotated[Distinct[T], Field(min_length=1)]
Name = Annotated[
    str,
    matching(
        r"[A-Za-z0-9][A-Za-z0-9_.-]{0,79}",
        "Names become file names, so use up to 80 letters, digits, '_', '.' or '-', "
        "starting with a letter or digit.",
    ),
]


class Settings(BaseModel):
    """A block of the config. The manual explains each key."""

    model_config = ConfigDict(
        strict=True, frozen=True, extra="forbid", serialize_by_alias=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, block: Any) -> Any:
        if not isinstance(block, dict):
            return block
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if unknown := [key for key in block if key not in known]:
            raise ValueError(" ".join(f"unknown key '{key}'. {suggest(key, known)}" for key in unknown[:5]))
        return {key: value for key, value in block.items() if value is not None}  # a key left empty

    @classmethod
    def of(cls, block: Self | Mapping[str, Any]) -> Self:
        """Return the checked settings, or raise InputError with each fault and its place."""
        if isinstance(block, cls):
            return block
        try:
            return cls.model_validate(plain(block))
        except ValidationError as error:
            faults = dict.fromkeys(map(_explain, error.errors(include_url=False)))
            raise InputError("\n  ".join(list(faults)[:10])) from None

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def _explain(error: ErrorDetails) -> str:
    # Steps in square brackets are pydantic's own, or the tags of a union.
    steps = (step for step in error["loc"] if not str(step).startswith("["))
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    return f"{place}: {_fault(error)}" if place else _fault(error)


def _fault(error: ErrorDetails) -> str:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "literal_error":
        choices = re.split(r", | or ", context["expected"].replace("'", ""))
        return f"{value!r} is not allowed. {suggest(value, choices)}"
    if kind in _EXPECTED:
        return _mismatch(_EXPECTED[kind], value)
    if kind == "missing":
        return "this key is required."
    return f"{repr(value)[:80]} is not allowed. {error['msg'].replace(' after validation', '')}."
