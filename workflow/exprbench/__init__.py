"""Reproducible benchmarks of gene-expression classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exprbench.model.file import load_model
    from exprbench.plan.api import benchmark, run

__all__ = ["benchmark", "load_model", "run"]
_HOMES = {"benchmark": "plan.api", "load_model": "model.file", "run": "plan.api"}


def __getattr__(name: str) -> Any:
    """Import each on first use, so that `import exprbench` is instant."""
    if name not in _HOMES:
        raise AttributeError(f"module 'exprbench' has no attribute '{name}'")
    return getattr(import_module(f"exprbench.{_HOMES[name]}"), name)
