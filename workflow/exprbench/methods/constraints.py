"""Constraints on the estimators' parameters. Only this module uses scikit-learn's private checker."""

from numbers import Integral, Real
from typing import Any

from sklearn.utils._param_validation import Interval, Options, StrOptions

__all__ = [
    "FRACTION",
    "POSITIVE",
    "P_VALUE",
    "Interval",
    "Options",
    "StrOptions",
    "at_least",
    "check_parameters",
]

POSITIVE = Interval(Real, 0, None, closed="neither")
FRACTION = Interval(Real, 0, 1, closed="both")
P_VALUE = Interval(Real, 0, 1, closed="right")


def at_least(lowest: int) -> Interval:
    """Accept whole numbers from `lowest` up."""
    return Interval(Integral, lowest, None, closed="left")


def check_parameters(estimator: Any) -> None:
    """Raise `ValueError`, naming the parameter, if one breaks a constraint that the estimator declares.

    What no single constraint can say goes in the estimator's `_check_together`.
    """
    if hasattr(estimator, "_parameter_constraints"):
        estimator._validate_params()
    if hasattr(estimator, "_check_together"):
        estimator._check_together()
