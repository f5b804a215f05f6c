"""Learn each source's rule model once, for all the targets of a family."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import pandas as pd

from exprbench.data.dataset import Dataset
from exprbench.evaluation.sources import as_source, matching_class, seen_by
from exprbench.evaluation.task import positive_classes
from exprbench.methods.rule_learning.priors import learn_source_rules


def family_rules(
    family: Sequence[Dataset], shared: pd.DataFrame, params: Mapping[str, Any]
) -> dict[str, Any]:
    """Return {target: {positive class position: {source: rules}}}."""

    @cache
    def rules_of(dataset: Dataset, positive: str | None, without: frozenset[str]) -> list[Any] | None:
        source = as_source(dataset, positive, without)
        return None if source is None else [asdict(rule) for rule in learn_source_rules(source, **params)]

    def rules_for(target: Dataset, positive: int) -> dict[str, list[Any]]:
        found = {
            other.name: rules_of(
                other,
                matching_class(other, target.classes, positive),
                seen_by(other.name, target.name, shared),
            )
            for other in family
            if other is not target
        }
        return {name: rules for name, rules in found.items() if rules is not None}

    return {
        target.name: {positive: rules_for(target, positive) for positive in positive_classes(target.classes)}
        for target in family
    }
