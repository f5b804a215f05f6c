"""The transductive SVM of Chapelle and Zien (2005), solved by annealing and L-BFGS."""

import math

import numpy as np
from numba import njit
from numba.extending import register_jitable

from exprbench.arrays import Floats

_STAGES = 11
_FIRST_SHARE = 0.01  # of the cost, which unlabelled samples bear before the first stage
_TOLERANCE = 1e-6  # of the gradient's length, relative to the weights'
_EARLY_TOLERANCE = 3e-3  # an early stage only has to lead the next into the right valley
_ROUNDING = 1e-14
_MEMORY = 6
_MAX_ITERATIONS = 1000
_ARMIJO = 1e-4  # the share of the promised descent that a step must deliver


@njit(cache=True, fastmath=True)
def _loss(scores: Floats, signs: Floats, cost: float, unlabelled_cost: float, slopes: Floats) -> float:
    """Return the data's part of the objective, and write its derivative by each score to `slopes`."""
    total = 0.0
    for i in range(len(signs)):
        shortfall = max(0.0, 1 - signs[i] * scores[i])
        total += cost * shortfall * shortfall
        slopes[i] = -2 * cost * signs[i] * shortfall
    for i in range(len(signs), len(scores)):
        nearness = unlabelled_cost * math.exp(-3 * scores[i] * scores[i])
        total += nearness
        slopes[i] = -6 * scores[i] * nearness
    return total


@njit(cache=True, fastmath=True)
def _add(base: Floats, factor: float, change: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = base[i] + factor * change[i]


@njit(cache=True, fastmath=True)
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@register_jitable(fastmath=True)  # under njit, an argument that starts as 0 would compile it twice
def _newton_step(gradient: Floats, moves: Floats, turns: Floats, n_pairs: int, step: Floats) -> None:
    """Write to `step` the gradient times L-BFGS's inverse Hessian.

    `moves` and `turns` are rings of the latest changes in weights and gradient, each pair's product 1.
    """
    shares = np.empty(_MEMORY)
    _add(gradient, 0.0, gradient, step)
    oldest = max(0, n_pairs - _MEMORY)
    for pair in range(n_pairs - 1, oldest - 1, -1):
        slot = pair % _MEMORY
        shares[slot] = _dot(moves[slot], step)
        _add(step, -shares[slot], turns[slot], step)
    if n_pairs:
        latest = turns[(n_pairs - 1) % _MEMORY]
        _add(step, 1 / _dot(latest, latest) - 1, step, step)
    for pair in range(oldest, n_pairs):
        slot = pair % _MEMORY
        _add(step, shares[slot] - _dot(turns[slot], step), moves[slot], step)


@njit(cache=True, fastmath=True)
def _descend(
    points: Floats,
    signs: Floats,
    offset: float,
    cost: float,
    unlabelled_cost: float,
    tolerance: float,
    weights: Floats,
) -> None:
    """Move `weights` to a local minimum. The line search works on scores, with no matrix product."""
    n_samples, size = points.shape
    gradient, previous, step = np.empty(size), np.empty(size), np.empty(size)
    moves, turns, n_pairs = np.empty((_MEMORY, size)), np.empty((_MEMORY, size)), 0
    scores, trial, slopes = np.dot(points, weights), np.empty(n_samples), np.empty(n_samples)
    for i in range(n_samples):
        scores[i] += offset
    loss = _loss(scores, signs, cost, unlabelled_cost, slopes)
    _add(weights, 1.0, np.dot(slopes, points), gradient)
    for _ in range(_MAX_ITERATIONS):
        if _dot(gradient, gradient) <= tolerance**2 * _dot(weights, weights):
            return
        _newton_step(gradient, moves, turns, n_pairs, step)
        shift = np.dot(points, step)
        descent, along, square = _dot(gradient, step), _dot(weights, step), _dot(step, step)
        length = 1.0
        while True:
            if not length * descent > _ROUNDING * loss:
                return
            _add(scores, -length, shift, trial)
            trial_loss = _loss(trial, signs, cost, unlabelled_cost, slopes)
            if loss - trial_loss + length * (along - length * square / 2) >= _ARMIJO * length * descent:
                break
            length /= 2
        scores, trial, loss = trial, scores, trial_loss
        _add(weights, -length, step, weights)
        gradient, previous = previous, gradient
        _add(weights, 1.0, np.dot(slopes, points), gradient)
        curvature = length * (descent - _dot(gradient, step))
        if curvature > 0:  # the objective is not convex
            slot, norm = n_pairs % _MEMORY, math.sqrt(curvature)
            for k in range(size):
                moves[slot, k] = -length * step[k] / norm
                turns[slot, k] = (gradient[k] - previous[k]) / norm
            n_pairs += 1


def anneal(points: Floats, signs: Floats, offset: float, cost: float) -> Floats:
    """Return the weights w that minimise, for scores f = points @ w + offset,

        |w|^2 / 2 + cost * sum(max(0, 1 - signs * f)^2) + cost * sum(exp(-3 f^2)).

    The first sum runs over the labelled points, which come first, and the second over the others.
    Its cost rises in stages from nearly nothing, which steers clear of poor local minima.
    """
    weights = np.zeros(points.shape[1])
    first_stage = 1 if len(points) > len(signs) else _STAGES
    for stage in range(first_stage, _STAGES + 1):
        unlabelled_cost = cost * _FIRST_SHARE ** (1 - stage / _STAGES)
        tolerance = _TOLERANCE if stage == _STAGES else _EARLY_TOLERANCE
        _descend(points, signs, offset, cost, unlabelled_cost, tolerance, weights)
    return weights
