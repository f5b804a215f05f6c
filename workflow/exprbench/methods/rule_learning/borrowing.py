"""What TRL and TRL-FM share: RL with sources."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, ClassVar, Self

import pandas as pd

from exprbench.methods.rule_learning.parameters import RULE_PARAMETERS
from exprbench.methods.rule_learning.priors import SourceRules, learn_source_rules
from exprbench.methods.rule_learning.rl import RLClassifier
from exprbench.methods.source import Source


class BorrowingClassifier(RLClassifier):
    """Base of the rule learners whose search is seeded from other studies."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **RLClassifier._parameter_constraints,
        "sources": [Sequence, None],
        "source_rules": [Mapping, None],
    }
    _side_inputs: ClassVar[tuple[str, ...]] = ("sources", "source_rules")

    sources: Sequence[Source] | None
    source_rules: SourceRules | None

    def _named_sources(self) -> dict[str, Source]:
        named = {source.name: source for source in self.sources or ()}
        if len(named) < len(self.sources or ()):
            raise ValueError(f"Each source needs a name of its own, but they are {self.sources}.")
        return named

    def _source_rules(self) -> SourceRules:
        """Return the given rule models, or else learn them with this estimator's settings."""
        if self.source_rules is not None:
            return self.source_rules
        settings = {name: getattr(self, name) for name in RULE_PARAMETERS}
        return {
            name: learn_source_rules(source, **settings) for name, source in self._named_sources().items()
        }

    def _genes(self) -> pd.Index:
        return pd.Index(self._feature_names(), dtype=object)

    def __sklearn_clone__(self) -> Self:
        """Share the side inputs: copying modules gene by gene would take longer than a fit."""
        bare = copy(self).set_params(**dict.fromkeys(self._side_inputs))
        twin = super(BorrowingClassifier, bare).__sklearn_clone__()
        return twin.set_params(**{name: getattr(self, name) for name in self._side_inputs})
