"""The linear support vector machine."""

from numbers import Real
from typing import Any, ClassVar

from sklearn.svm import SVC
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.methods.baselines.linear import LinearClassifier


class LinearSVMClassifier(LinearClassifier):
    """Soft-margin linear SVM (Cortes and Vapnik 1995): `SVC(kernel="linear")`, given the Gram matrix.

    Parameters
    ----------
    C : cost of a margin violation.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"C": [Interval(Real, 0, None, closed="neither")]}

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        # LIBSVM keeps the kernel in single precision, where a large common offset would swamp it.
        centre = X.mean(axis=0)
        centred = X - centre
        machine = SVC(C=self.C, kernel="precomputed").fit(centred @ centred.T, y)
        self.weights_ = machine.dual_coef_[0] @ centred[machine.support_]
        self.intercept_ = float(machine.intercept_[0] - centre @ self.weights_)
