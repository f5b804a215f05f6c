"""One entry of the config's `datasets`."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from exprbench.config.base import Name, Settings, Text, expecting, matching
from exprbench.config.files import File, FileSettings, Sha256
from exprbench.config.label import Label, LabelSettings, Values, as_list
from exprbench.config.normalisation import NormaliseSettings, ValueKind

NONE = "none"  # as `label`, `group` or `batch`: there is no such field
CREDIT_KEYS = ("credit", "licence", "caveats")  # only reported, so editing them refits nothing
_ONLY_FOR = {
    **{key: ["expression"] for key in ("samples_in", "sample_names", "columns", "skip_columns")},
    **{key: ["expression"] for key in ("fields", "features", "assay")},
    "match": ["samples", "annotation"],
    "symbol_column": ["annotation"],
}


class DerivedField(Settings):
    """A new field, cut from another by a regular expression."""

    origin: str = Field(alias="from")
    pattern: str

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"this is not a regular expression: {error}.") from None
        return pattern


class DatasetSettings(Settings):
    """Where the values and the classes are. See docs/data.md and docs/geo.md."""

    geo: (
        Annotated[str, matching(r"(GSE|GDS)[0-9]+", "Give an accession such as GSE781 or GDS507.")] | None
    ) = None
    platform: Annotated[str, matching(r"GPL[0-9]+", "Give a platform such as GPL96.")] | None = None
    unpack: Annotated[bool | Text, expecting("true, false or a separator")] = False
    series_table: str | None = None
    sha256: Sha256 | None = None
    expression: File | None = None
    samples: File | None = None
    annotation: File | None = None
    features: Literal["auto", "genes", "probes"] = "auto"
    unmatched: Literal["stop", "drop"] = "stop"
    derive: dict[str, DerivedField] = {}
    keep: dict[str, Values] = {}
    drop: dict[str, Values] = {}
    label: Label | None = None
    group: str | None = None
    batch: Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=str | list[str])] = []
    covariates: Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=str | list[str])] = []
    values: ValueKind = "auto"
    normalise: NormaliseSettings = Field(default_factory=NormaliseSettings)
    scored_only: bool = False
    family: Name | None = None
    prefiltered: bool = False
    optional: bool = False
    credit: Text | None = None
    licence: Text | None = None
    caveats: Text | None = None

    @property
    def files(self) -> dict[str, FileSettings]:
        """The user's own files, by key."""
        named = {"expression": self.expression, "samples": self.samples, "annotation": self.annotation}
        return {key: file for key, file in named.items() if file}

    @property
    def label_fields(self) -> list[str]:
        label = self.label
        names = [label.field, label.event, label.time] if isinstance(label, LabelSettings) else []
        return [name for name in names if name]

    @property
    def is_outcome(self) -> bool:
        return isinstance(self.label, LabelSettings) and self.label.event is not None

    @property
    def fields_used(self) -> list[str]:
        """The sample fields that the block expects to find in its files."""
        names = [*self.label_fields, *(name for name in [self.group, *self.batch] if name and name != NONE)]
        names += [
            *self.covariates,
            *self.keep,
            *self.drop,
            *(derived.origin for derived in self.derive.values()),
        ]
        return [name for name in names if name not in self.derive]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.geo and not self.expression:
            raise ValueError("give `geo:` with an accession, or `expression:` with a file.")
        for key in ("platform", "unpack", "series_table", "sha256"):
            if getattr(self, key) and not self.geo:
                raise ValueError(
                    f"`{key}` goes with `geo`. See docs/data.md for the options of your own files."
                )
        for role, file in self.files.items():
            for key, roles in _ONLY_FOR.items():
                if getattr(file, key) and role not in roles:
                    raise ValueError(f"`{key}` has no meaning under `{role}`. Put it under `{roles[0]}`.")
        return self
