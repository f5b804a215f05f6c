"""Linear discriminant analysis with a shrunken covariance."""

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.common.balanced import BalancedClassifier
from exprbench.methods.common.linear import LinearClassifier, centred_gram


def _ledoit_wolf(deviations: Floats) -> tuple[float, Floats]:
    """Return one class's shrinkage and its target, a variance per gene, with no genes-by-genes matrix."""
    n_samples, n_genes = deviations.shape
    variances = np.einsum("ij,ij->j", deviations, deviations) / n_samples
    variances[np.ptp(deviations, axis=0) == 0] = 1
    gram = centred_gram(deviations, np.sqrt(variances))[1] / n_samples
    mean_variance = gram.trace() / n_genes
    squared_norm = np.sum(gram**2)
    distance_to_target = squared_norm - n_genes * mean_variance**2
    sampling_error = np.sum(gram.diagonal() ** 2) - squared_norm / n_samples
    shrinkage = np.clip(sampling_error / distance_to_target, 0, 1) if distance_to_target > 0 else 0
    return float(shrinkage), mean_variance * variances


class ShrinkageLDAClassifier(BalancedClassifier, LinearClassifier):
    """Linear discriminant with Ledoit and Wolf's (2004) shrinkage. The score is the log odds.

    The model is scikit-learn's `LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")`. Its
    covariance is a diagonal plus a term of low rank, so Woodbury's identity inverts it in sample space.
    With two samples per class the estimated shrinkage is zero; a slight ridge then takes its place.

    Parameters
    ----------
    balanced : with unequal classes, move the boundary midway between them.
    """

    def __init__(self, balanced: bool = True) -> None:
        self.balanced = balanced

    def _fit(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        sizes = np.bincount(y)
        factor = X[np.argsort(y, kind="stable")]  # becomes F in: covariance = diag(diagonal) + F'F
        classes = np.split(factor, sizes[:1])
        means = np.array([rows.mean(axis=0) for rows in classes])
        for rows, mean in zip(classes, means, strict=True):
            rows -= mean
        variances = np.einsum("ij,ij->j", factor, factor) / len(y)
        diagonal = np.zeros(X.shape[1])
        for rows in classes:
            shrinkage, target = _ledoit_wolf(rows)
            diagonal += len(rows) / len(y) * shrinkage * target
            rows *= np.sqrt((1 - shrinkage) / len(y))
        if diagonal.sum() <= 1e-8 * variances.sum():
            diagonal[:] = 1e-6 * variances.mean() or 1.0

        scale = np.sqrt(diagonal)
        factor /= scale
        difference = (means[1] - means[0]) / scale
        explained = np.linalg.solve(np.eye(len(y)) + factor @ factor.T, factor @ difference) @ factor
        self.weights_ = (difference - explained) / scale
        self.intercept_ = float(np.log(sizes[1] / sizes[0]) - means.mean(axis=0) @ self.weights_)
