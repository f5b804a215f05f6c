"""Reproducible benchmarks of gene-expression classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exprbench.plan.api import benchmark, run

__all__ = ["benchmark", "run"]
_HOMES = {"benchmark": "plan.api", "run": "plan.api"}


def __getattr__(name: str) -> Any:
    """Import each on first use, so that `import exprbench` is instant."""
    if name not in _HOMES:
        raise AttributeError(f"module 'exprbench' has no attribute '{name}'")
    return getattr(import_module(f"exprbench.{_HOMES[name]}"), name)
