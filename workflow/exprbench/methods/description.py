"""What a fitted classifier says about itself, as data. The report turns it into text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from exprbench.ontology.modules import Module


@dataclass(frozen=True)
class Condition:
    """`low <= feature < high`, in the units that the estimator was given.

    A fuzzy condition also has its level's name and the feature's knots; its bounds
    then enclose the values for which that level is the strongest.
    A condition that names another feature in `above` has no bounds, and means `feature > above`.
    """

    feature: str
    low: float = -math.inf
    high: float = math.inf
    level: str = ""
    knots: tuple[float, ...] = ()
    above: str = ""


@dataclass(frozen=True)
class Origin:
    """Where a transferred rule came from."""

    source: str = ""
    source_gene: str = ""
    module: str = ""


@dataclass(frozen=True)
class Rule:
    """IF every condition holds THEN class `label`, an index into the estimator's `classes_`."""

    conditions: tuple[Condition, ...]
    label: int
    certainty: float = math.nan
    origins: tuple[Origin, ...] = ()


@dataclass(frozen=True)
class Description:
    """The readable content of a fit."""

    features: tuple[str, ...]  # every feature that the score depends on
    weights: Mapping[str, float] = field(default_factory=dict)  # of a linear score, per unit of input
    intercept: float = 0.0
    rules: tuple[Rule, ...] = ()
    source_weights: Mapping[str, float] = field(default_factory=dict)
    settings: Mapping[str, float | str] = field(default_factory=dict)  # values chosen in inner folds
    terms: Mapping[str, float] = field(default_factory=dict)  # gene sets used, with their inner error
    modules: tuple["Module", ...] = ()  # the functional modules that were built from GO
    importances: Mapping[str, float] = field(default_factory=dict)  # 0 or more; without weights or rules
    unmeasured: tuple[str, ...] = ()  # genes that were asked for, as written, and that the data lacks

    @classmethod
    def ranked(cls, features: Iterable[str], importances: Iterable[float], **rest: Any) -> Self:
        """Describe a model that has neither weights nor rules."""
        by_feature = dict(zip(features, map(float, importances), strict=True))
        return cls(tuple(by_feature), importances=by_feature, **rest)
