"""The support vector machine on a given kernel."""

import warnings

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit

_MOST_ITERATIONS = 10_000_000  # LIBSVM's own limit, which scikit-learn lifts


def solve_svm(kernel: Floats, y: Ints, cost: float) -> tuple[Floats, float]:
    """Return each sample's coefficient, and the intercept."""
    # A grid search fits hundreds of these, and the checks take longer than the fits.
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = SVC(C=cost, kernel="precomputed", max_iter=_MOST_ITERATIONS, random_state=0).fit(kernel, y)
    if svm.fit_status_:
        raise CannotFit("the SVM did not converge; use a smaller C, or z-scores")
    coefficients = np.zeros(len(y))
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, float(svm.intercept_[0])
