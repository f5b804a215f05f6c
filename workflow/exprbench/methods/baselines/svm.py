"""The linear support vector machine."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.svm import _libsvm
from sklearn.utils._param_validation import Interval

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.methods.baselines.linear import LinearClassifier, centred_gram

_MOST_ITERATIONS = 10_000_000  # LIBSVM's own limit, which scikit-learn lifts


def solve_svm(kernel: Floats, y: Ints, cost: float) -> tuple[Floats, float]:
    """Return each sample's coefficient, and the intercept, as `SVC(kernel="precomputed")` finds them.

    This calls the solver beneath `SVC`, whose input checks take ten times as long as a small fit.
    """
    _libsvm.set_verbosity_wrap(0)
    support, _, _, dual, intercept, _, _, gave_up, _ = _libsvm.fit(
        kernel, y.astype(float), kernel="precomputed", C=cost, max_iter=_MOST_ITERATIONS
    )
    if gave_up:
        raise CannotFit("the SVM did not converge; use a smaller C, or z-scores")
    coefficients = np.zeros(len(y))
    coefficients[support] = -dual[0]  # LIBSVM's positive class is the first
    return coefficients, float(-intercept[0])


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
        centre, gram = centred_gram(X)
        self._combine_samples(X, centre, *solve_svm(gram, y, self.C))
