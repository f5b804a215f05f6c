"""Where a score should part the classes, so that the smaller class is found as often as the larger."""

from exprbench.arrays import Floats, Ints

_NO_GAP = 1e-12


def midpoint(score: Floats, y: Ints) -> float:
    """Return the score halfway between the two classes' means."""
    return float(score[y == 0].mean() + score[y == 1].mean()) / 2


def class_gap(score: Floats, y: Ints) -> float:
    """Return class 1's mean score less class 0's."""
    return float(score[y == 1].mean() - score[y == 0].mean())


def midpoint_offset(share: float, gap: float) -> float:
    """Return how far above the mean score the classes' midpoint lies, given class 1's share and the gap."""
    return (0.5 - share) * max(gap, 0)


def centre_on_classes(weights: Floats, training: Floats, y: Ints) -> tuple[Floats, float]:
    """Return rescaled weights, and an intercept, with which the training classes score -1 and 1 on average.

    An SVM with a large C does so nearly by itself. With a small C, which AUC often prefers, all its
    scores have the sign of the larger class.
    """
    score = training @ weights
    gap = class_gap(score, y)
    half_gap = gap / 2 if gap > _NO_GAP else 1.0
    return weights / half_gap, -midpoint(score, y) / half_gap
