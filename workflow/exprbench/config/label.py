"""Where a dataset's classes are."""

import re
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from exprbench.config.base import Number, Settings, Whole, expecting, matching

DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_DURATION = r"([0-9]+(?:\.[0-9]+)?) *(day|week|month|year)s?"

Value = str | int | float | bool


def as_list(values: Any) -> Any:
    return values if isinstance(values, list) else [values]


Values = Annotated[
    list[Value],
    BeforeValidator(as_list, json_schema_input_type=Value | list[Value]),
    expecting("a value or a list of values"),
]
_SomeValues = Annotated[Values, Field(min_length=1)]
_Class = Annotated[
    _SomeValues | Annotated[dict[str, _SomeValues], Field(min_length=1, max_length=1)],
    expecting("a value, a list of values, or a name for them such as {GBM: [3, 4]}"),
]
_Horizon = Annotated[
    Annotated[Number, Field(gt=0)] | Annotated[str, Field(pattern=f"^{_DURATION}$")],
    expecting("a time above zero, such as 60 or `5 years`"),
]


class ClassValues(NamedTuple):
    """The values that make up a class, and its name if the user gave one."""

    name: str | None
    values: list[Value]


class LabelSettings(Settings):
    """A field of classes, or an event and its time. See docs/data.md."""

    field: str | None = None
    positive: _Class | None = None
    negative: _Class | None = None
    classes: Annotated[list[_Class], Field(min_length=2)] | None = None
    ignore: Values = []
    unlabelled: Values = []
    event: str | None = None
    time: str | None = None
    unit: Literal["days", "weeks", "months", "years"] | None = None
    horizon: _Horizon | None = None
    counts: dict[str, Annotated[Whole, Field(ge=0)]] = {}

    @property
    def class_values(self) -> list[ClassValues]:
        """The classes, the negative one first. For an outcome, their values are the event field's."""
        entries = self.classes or [self.negative or [0, False], self.positive or [1, True]]
        return [
            ClassValues(*next(iter(entry.items()))) if isinstance(entry, dict) else ClassValues(None, entry)
            for entry in entries
        ]

    @property
    def horizon_in_unit(self) -> float:
        """An outcome's horizon in the unit of its time field."""
        if written := re.fullmatch(_DURATION, str(self.horizon)):
            return round(float(written[1]) * DAYS[f"{written[2]}s"] / DAYS[str(self.unit)], 9)
        return float(self.horizon or 0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.positive is None) != (self.negative is None):
            raise ValueError("give both label.positive and label.negative.")
        if self.event or self.time or self.unit or self.horizon:
            self._check_outcome()
        elif self.field is None:
            raise ValueError("`label` needs `field`. Leave `label` out to see the dataset's fields.")
        elif (self.classes is None) == (self.positive is None):
            raise ValueError(
                "`label` needs either `positive` and `negative`, or `classes`. "
                "Leave `label` out to see the values of each field."
            )
        return self

    def _check_outcome(self) -> None:
        if not (self.event and self.time and self.horizon) or self.field or self.classes:
            raise ValueError(
                "an outcome label has `event`, `time` and `horizon`, and no `field` or `classes`."
            )
        if isinstance(self.horizon, str) and not self.unit:
            raise ValueError(f"with a horizon of {self.horizon}, give the time field's unit as label.unit.")
        if self.positive is None and "cens" in self.event.lower():
            raise ValueError(
                f"in a field named '{self.event}', 1 may mean the event or its absence. "
                "Give the event's value as label.positive and the other as label.negative."
            )


_ADVICE = (
    "Write `{field: NAME, positive: VALUE, negative: VALUE}` or `none`, "
    "or leave `label` out to see the fields."
)
Label = Annotated[
    Annotated[LabelSettings, Tag("[block]")] | Annotated[str, matching("none", _ADVICE), Tag("[none]")],
    Discriminator(lambda label: "[none]" if isinstance(label, str) else "[block]"),
]
