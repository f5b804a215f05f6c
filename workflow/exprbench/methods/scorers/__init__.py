"""Fitted models as plain data, which model files store. They load without scikit-learn or pandas.

A scorer's `kind` and fields are a stored format: never rename them, and give a new field a default.
"""

from importlib import import_module

from exprbench.methods.scorers.base import Scorer

_CLASS_NAMES = {  # each kind is also the name of its module
    "linear": "LinearScorer",
    "rules": "RuleScorer",
    "trees": "TreeScorer",
    "fuzzy": "FuzzyScorer",
    "intervals": "IntervalScorer",
    "gaussian": "GaussianScorer",
    "neighbours": "NeighbourScorer",
    "radial": "RadialScorer",
    "lds": "LDSScorer",
    "pairs": "PairScorer",
    "external": "ExternalScorer",
}


def scorer_class(kind: str) -> type[Scorer]:
    """Import the scorer of this kind. An unknown kind raises `KeyError`."""
    name = _CLASS_NAMES[kind]
    return getattr(import_module(f"{__name__}.{kind}"), name)
