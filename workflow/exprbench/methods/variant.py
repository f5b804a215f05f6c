"""A method as one experiment configures it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from exprbench.methods.entry import Entry, Need


@dataclass(frozen=True)
class Variant:
    """A registry entry with its id in the tables, its parameters and its protocol."""

    id: str
    entry: Entry
    params: dict[str, Any] = field(default_factory=dict)
    protocol: str = "honest"
    train_per_class: int | None = None

    @property
    def inputs(self) -> tuple[Need, ...]:
        """The side inputs that the workflow must supply."""
        return self.entry.inputs

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, which is all that Snakemake compares between runs."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Variant":
        return cls(**{**data, "entry": Entry(**data["entry"])})
