"""The linear support vector machine."""

from typing import Any, ClassVar

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.common.linear import LinearClassifier, centred_gram
from exprbench.methods.common.svm import solve_svm
from exprbench.methods.constraints import (
    POSITIVE,
)


class LinearSVMClassifier(BalancedClassifier, LinearClassifier):
    """Soft-margin linear SVM (Cortes and Vapnik 1995): `SVC(kernel="linear")`, given the Gram matrix.

    Parameters
    ----------
    C : cost of a margin violation.
    balanced : with unequal classes, move the boundary midway between them.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BalancedClassifier._parameter_constraints,
        "C": [POSITIVE],
    }

    def __init__(self, C: float = 1.0, balanced: bool = True) -> None:
        self.C = C
        self.balanced = balanced

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        # LIBSVM keeps the kernel in single precision, where a large common offset would swamp it.
        centre, gram = centred_gram(X)
        self._combine_samples(X, centre, *solve_svm(gram, y, self.C))
