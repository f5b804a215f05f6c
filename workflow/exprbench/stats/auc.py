"""The area under the ROC curve."""

import numpy as np

from exprbench.arrays import Bools, Floats


def auc(is_positive: Bools, score: Floats) -> float:
    """Return the chance that a positive outscores a negative, ties counting half.

    Equal to scikit-learn's `roc_auc_score`, whose input checks cost more than a small fold's fit.
    """
    negatives, positives = np.sort(score[~is_positive]), score[is_positive]
    if not len(negatives) or not len(positives):
        return np.nan
    wins_twice = np.searchsorted(negatives, positives, "left") + np.searchsorted(
        negatives, positives, "right"
    )
    return float(wins_twice.sum() / (2 * len(negatives) * len(positives)))
