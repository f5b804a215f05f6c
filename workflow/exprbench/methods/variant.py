"""A method as one experiment configures it."""

from dataclasses import dataclass, field, replace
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
    select: dict[str, Any] | None = None  # the config's block
    merge: str | None = None  # "combat" or "zscore"
    borrows: list[str] = field(default_factory=list)  # datasets whose samples serve as unlabelled ones
    uses_leftover: bool = False  # so do the training samples that `train_per_class` leaves out
    dataset_params: dict[str, dict[str, Any]] = field(default_factory=dict)

    def on(self, dataset: str) -> "Variant":
        """Return the variant as it is fitted on one dataset."""
        return replace(self, params=self.params | self.dataset_params.get(dataset, {}), dataset_params={})

    @property
    def selects_with_sources(self) -> bool:
        return self.select is not None and self.select["test"] == "aw_fisher"

    @property
    def inputs(self) -> tuple[Need, ...]:
        """The side inputs that the workflow must supply."""
        if (self.merge or self.selects_with_sources) and "sources" not in self.entry.inputs:
            return (*self.entry.inputs, "sources")
        return self.entry.inputs

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, which is all that Snakemake compares between runs."""
        return vars(self) | {"entry": dict(vars(self.entry))}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Variant":
        return cls(**{**data, "entry": Entry(**data["entry"])})
