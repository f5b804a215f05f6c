"""What the workflow must know about a method before importing it."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

# Each is also the name of the constructor parameter that receives it.
Need = Literal[
    "sources",  # Sequence[Source]: the family's other studies, z-scored
    "source_rules",  # Mapping[source name, Sequence[Rule]]: RL's model of each source
    "modules",  # Mapping[module name, Collection[gene]]: functional modules
    "gene_sets",  # Mapping[term, Collection[feature]]: GO terms, or the user's own sets
    "unlabelled",  # DataFrame with the columns and scale of X
]


@dataclass(frozen=True)
class Entry:
    """A method's line in the registry."""

    estimator: str  # the class's import path
    title: str
    reference: str = ""
    scale: Literal["z", "log"] = "z"  # both are centred on the training fold; z is also rescaled
    level: Literal["genes", "probes"] = "genes"
    needs: tuple[Need, ...] = ()  # the method does not apply without these
    optional: tuple[Need, ...] = ()  # supplied where they exist
    cost: float = 0.1  # CPU seconds per fit and million values, roughly; sets time limits on a cluster
    for_new_cohorts: dict[str, Any] = field(default_factory=dict)  # defaults under apply and cross_study

    @property
    def module(self) -> str:
        return self.estimator.rpartition(".")[0]

    @property
    def inputs(self) -> tuple[Need, ...]:
        return self.needs + self.optional

    def load(self) -> Any:
        """Import the estimator class."""
        return getattr(import_module(self.module), self.estimator.rpartition(".")[2])
