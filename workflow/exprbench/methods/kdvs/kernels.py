"""Compiled l1l2 selection and ridge refits, for many sets of variables at a time.

Matrices are variables by samples, so that a set's rows are gathered in one pass. Set `k` holds the
rows `columns[starts[k]:starts[k + 1]]`. A tau of zero keeps every variable: that is plain ridge.
"""

from typing import cast

import numpy as np
from numba import njit

from exprbench.arrays import Bools, Floats, Ints

_kernel = njit(cache=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")

_ZERO = cast(int, np.int64(0))  # given a plain 0, numba compiles the called kernel a second time
_SLACK = 1 + 1e-10  # a gradient this close to the penalty does not bring a variable in
_NEARLY = 0.9  # of the penalty: such a gradient earns a place in the working set
_TOLERANCE = 1e-9
_MAX_ROUNDS = 200
_MAX_SWEEPS = 100_000


@_kernel
def _gather(matrix: Floats, rows: Ints) -> Floats:
    gathered = np.empty((len(rows), matrix.shape[1]))
    for i in range(len(rows)):
        row = rows[i]
        for k in range(matrix.shape[1]):
            gathered[i, k] = matrix[row, k]
    return gathered


@_kernel
def _row_dot(matrix: Floats, row: int, vector: Floats) -> float:
    total = 0.0
    for k in range(len(vector)):
        total += matrix[row, k] * vector[k]
    return total


@_kernel
def _append_row(factor: Floats, rows: Floats, active: Ints, last: int, mu: float) -> None:
    """Extend the Cholesky factor of X'X / n + mu I by the variable `active[last]`."""
    n, new = rows.shape[1], active[last]
    for i in range(last + 1):
        old, total, known = active[i], 0.0, 0.0
        for k in range(n):
            total += rows[old, k] * rows[new, k]
        for k in range(i):
            known += factor[i, k] * factor[last, k]
        if i < last:
            factor[last, i] = (total / n - known) / factor[i, i]
        else:
            factor[last, i] = np.sqrt(mu + max(total / n - known, 0.0))


@_kernel
def _delete_row(factor: Floats, size: int, gone: int) -> None:
    """Take one variable out of a Cholesky factor, and restore the triangle by Givens rotations."""
    for i in range(gone, size - 1):
        for k in range(i + 2):
            factor[i, k] = factor[i + 1, k]
    for k in range(gone, size - 1):
        length = np.sqrt(factor[k, k] ** 2 + factor[k, k + 1] ** 2)
        cos, sin = factor[k, k] / length, factor[k, k + 1] / length
        for i in range(k, size - 1):
            left, right = factor[i, k], factor[i, k + 1]
            factor[i, k], factor[i, k + 1] = cos * left + sin * right, cos * right - sin * left


@_kernel
def _solve_in_place(factor: Floats, size: int, vector: Floats) -> None:
    for i in range(size):
        known = 0.0
        for k in range(i):
            known += factor[i, k] * vector[k]
        vector[i] = (vector[i] - known) / factor[i, i]
    for i in range(size - 1, -1, -1):
        value = vector[i] / factor[i, i]
        vector[i] = value
        for k in range(i):
            vector[k] -= factor[i, k] * value


@_kernel
def _set_residual(residual: Floats, rows: Floats, y: Floats, beta: Floats) -> None:
    for k in range(len(y)):
        residual[k] = y[k]
    for j in range(len(beta)):
        weight = beta[j]
        if weight != 0:
            for k in range(len(y)):
                residual[k] -= weight * rows[j, k]


@_kernel
def _descend(rows: Floats, y: Floats, penalty: float, mu: float, beta: Floats) -> None:
    """Finish by coordinate descent on a working set, which grows until no variable wants to enter.

    Each sweep has a new order: in a fixed one, correlated genes need many times more sweeps.
    """
    p, n = rows.shape
    residual, curvature, working = np.empty(n), np.empty(p), np.empty(p, dtype=np.int64)
    _set_residual(residual, rows, y, beta)
    state = 1  # of a small random generator, which leaves NumPy's alone
    for round_ in range(_MAX_ROUNDS):
        gradient, size, optimal = np.dot(rows, residual), 0, round_ > 1
        for j in range(p):
            if beta[j] != 0 or abs(gradient[j]) > _NEARLY * n * penalty:
                working[size], curvature[j] = j, _row_dot(rows, j, rows[j]) / n
                size += 1
                optimal = optimal and (beta[j] != 0 or abs(gradient[j]) <= n * penalty * _SLACK)
        if optimal:
            return
        tolerance = _TOLERANCE if round_ else 0.02  # the first round only narrows the working set
        for _ in range(_MAX_SWEEPS):
            change = largest = 0.0
            for i in range(size):
                state = state * 48271 % 2147483647
                other = i + state % (size - i)
                j, working[other] = working[other], working[i]
                working[i] = j
                pull = _row_dot(rows, j, residual) / n + curvature[j] * beta[j]
                value = (pull - min(max(pull, -penalty), penalty)) / (curvature[j] + mu)
                step, beta[j] = value - beta[j], value
                change, largest = max(change, abs(step)), max(largest, abs(value))
                if step != 0:
                    for k in range(n):
                        residual[k] -= step * rows[j, k]
            if change <= tolerance * largest:
                break


@_kernel
def l1l2_path(rows: Floats, y: Floats, taus: Floats, mu: float) -> Floats:
    """Minimise |y - X b|^2 / n + mu |b|^2 + tau |b|_1 for each tau; return taus by variables.

    An active-set method gives the exact minimiser in a few small solves. Coordinate descent takes
    over when the selection outgrows the samples, where a factorisation no longer pays.
    """
    p, n = rows.shape
    capacity = min(p, n + 32)
    path, beta, signs = np.zeros((len(taus), p)), np.zeros(p), np.zeros(p)
    factor, target, residual = np.empty((capacity, capacity)), np.empty(capacity), np.empty(n)
    active, waiting = np.empty(capacity, dtype=np.int64), np.empty(p, dtype=np.int64)
    correlation, gradient = np.dot(rows, y), np.empty(p)
    size, exact = _ZERO, True
    for t in range(len(taus)):
        penalty, rounds = taus[t] / 2, 0
        while exact:
            for i in range(size):
                target[i] = correlation[active[i]] / n - penalty * signs[active[i]]
            _solve_in_place(factor, size, target)
            # Move towards the target, but only until a coefficient would change its sign.
            step, gone = 1.0, _ZERO - 1
            for i in range(size):
                j = active[i]
                if target[i] * signs[j] <= 0:
                    reach = beta[j] / (beta[j] - target[i]) if beta[j] != 0 else 0.0
                    if reach <= step:
                        step, gone = reach, i
            for i in range(size):
                beta[active[i]] += step * (target[i] - beta[active[i]])
            if gone >= 0:
                beta[active[gone]] = signs[active[gone]] = 0.0
                _delete_row(factor, size, gone)
                size -= 1
                for i in range(gone, size):
                    active[i] = active[i + 1]
                continue
            _set_residual(residual, rows, y, beta)
            np.dot(rows, residual, gradient)
            n_waiting = 0
            for j in range(p):
                if abs(gradient[j]) > n * penalty * _SLACK and signs[j] == 0:
                    waiting[n_waiting] = j
                    n_waiting += 1
            if n_waiting == 0:
                break
            rounds += 1
            exact = size < capacity and rounds < _MAX_ROUNDS
            for _ in range(min(n_waiting, 6 + size // 2, capacity - size)):
                best = 0
                for i in range(n_waiting):
                    if abs(gradient[waiting[i]]) > abs(gradient[waiting[best]]):
                        best = i
                j = active[size] = waiting[best]
                signs[j] = 1.0 if gradient[j] > 0 else -1.0
                _append_row(factor, rows, active, size, mu)
                size += 1
                n_waiting -= 1
                waiting[best] = waiting[n_waiting]
        if not exact:
            _descend(rows, y, penalty, mu, beta)
        for j in range(p):
            path[t, j] = beta[j]
    return path


@_kernel
def _solve_shifted(rows: Floats, right: Floats, shifts: Floats, factor: Floats, kept: int) -> Floats:
    """Solve (rows rows' + shift I) x = right for all shifts side by side; return unknowns by shifts.

    The first `kept` rows of `factor` are those of an earlier call with the same leading rows.
    Its diagonal holds reciprocals.
    """
    size, lanes = len(rows), len(shifts)
    gram, solution, total = np.dot(rows[kept:], rows.T), np.empty((size, lanes)), np.empty(lanes)
    for i in range(kept, size):
        for j in range(i + 1):
            entry = gram[i - kept, j]
            for lane in range(lanes):
                total[lane] = entry
            for k in range(j):
                for lane in range(lanes):
                    total[lane] -= factor[i, k, lane] * factor[j, k, lane]
            if j < i:
                for lane in range(lanes):
                    factor[i, j, lane] = total[lane] * factor[j, j, lane]
            else:
                for lane in range(lanes):
                    factor[i, i, lane] = 1 / np.sqrt(max(total[lane], 0.0) + shifts[lane])
    for i in range(size):
        entry = right[i]
        for lane in range(lanes):
            total[lane] = entry
        for k in range(i):
            for lane in range(lanes):
                total[lane] -= factor[i, k, lane] * solution[k, lane]
        for lane in range(lanes):
            solution[i, lane] = total[lane] * factor[i, i, lane]
    for i in range(size - 1, -1, -1):
        for lane in range(lanes):
            total[lane] = solution[i, lane]
        for k in range(i + 1, size):
            for lane in range(lanes):
                total[lane] -= factor[k, i, lane] * solution[k, lane]
        for lane in range(lanes):
            solution[i, lane] = total[lane] * factor[i, i, lane]
    return solution


@_kernel
def _ridge(rows: Floats, y: Floats, shifts: Floats, factor: Floats, kept: int) -> Floats:
    """Return ridge coefficients, variables by shifts, from the smaller of the two normal systems."""
    size, n = rows.shape
    if size <= n:
        return _solve_shifted(rows, np.dot(rows, y), shifts, factor, kept)
    samples = np.empty((n, size))
    for j in range(size):
        for k in range(n):
            samples[k, j] = rows[j, k]
    return np.dot(rows, _solve_shifted(samples, y, shifts, factor, _ZERO))


@_kernel
def _selections(train: Floats, y: Floats, members: Ints, taus: Floats, mu: float) -> tuple[Ints, Ints]:
    """Return each tau's selected positions in `members`, and their number.

    Those that stay to the end of the path come first, in order of entry, so that successive
    selections share a long prefix and with it most of a factorisation.
    """
    p, steps = len(members), len(taus)
    chosen, sizes = np.empty((steps, p), dtype=np.int64), np.zeros(steps, dtype=np.int64)
    if taus[0] == 0:
        for t in range(steps):
            sizes[t] = p
            for j in range(p):
                chosen[t, j] = j
        return chosen, sizes
    path = l1l2_path(_gather(train, members), y, taus, mu)
    stays_from = np.full(p, steps)
    for t in range(steps - 1, -1, -1):
        for j in range(p):
            if path[t, j] != 0 and stays_from[j] == t + 1:
                stays_from[j] = t
    settled = 0
    for t in range(steps):
        for i in range(settled):
            chosen[t, i] = chosen[t - 1, i]
        for j in range(p):
            if stays_from[j] == t:
                chosen[t, settled] = j
                settled += 1
        sizes[t] = settled
        for j in range(p):
            if path[t, j] != 0 and stays_from[j] > t:
                chosen[t, sizes[t]] = j
                sizes[t] += 1
    return chosen, sizes


@_kernel
def validate_grid(
    train: Floats,
    y: Floats,
    held: Floats,
    held_y: Floats,
    weights: Floats,
    starts: Ints,
    columns: Ints,
    taus: Floats,
    mus: Floats,
    shifts: Floats,
    errors: Floats,
    margins: Floats,
) -> None:
    """Add each set's held-out error and margin, sets by taus by shifts (n times lambda).

    The error sums the `weights` of the wrong samples, and is infinite where nothing is selected.
    The margin is the weighted cosine between scores and labels.
    """
    lanes, n = len(shifts), len(y)
    wrong, agreement, square = np.empty(lanes), np.empty(lanes), np.empty(lanes)
    for term in range(len(starts) - 1):
        members = columns[starts[term] : starts[term + 1]]
        chosen, sizes = _selections(train, y, members, taus[term], mus[term])
        room = min(len(members), n)
        factor, rows = np.empty((room, room, lanes)), np.empty(len(members), dtype=np.int64)
        before = 0
        for t in range(len(sizes)):
            size, kept = sizes[t], _ZERO
            while kept < min(size, before) and rows[kept] == members[chosen[t, kept]]:
                kept += 1
            if size == 0 or not kept == size == before:  # otherwise the last tau's figures stand
                for lane in range(lanes):
                    wrong[lane] = np.inf if size == 0 else 0.0
                    agreement[lane] = square[lane] = 0.0
            if size > 0 and not kept == size == before:
                for i in range(kept, size):
                    rows[i] = members[chosen[t, i]]
                kept = kept if before <= n and kept < size else _ZERO  # is the old factor of use?
                beta = _ridge(_gather(train, rows[:size]), y, shifts, factor, kept)
                scores = np.dot(_gather(held, rows[:size]).T, beta)
                for i in range(len(held_y)):
                    weight, label = weights[i], held_y[i]
                    for lane in range(lanes):
                        score = scores[i, lane]
                        wrong[lane] += weight if (score > 0) != (label > 0) else 0.0
                        agreement[lane] += weight * label * score
                        square[lane] += weight * score * score
            before = size
            for lane in range(lanes):
                errors[term, t, lane] += wrong[lane]
                margins[term, t, lane] += agreement[lane] / np.sqrt(square[lane] + 1e-300)


@_kernel
def fit_sets(
    train: Floats, y: Floats, starts: Ints, columns: Ints, taus: Floats, mus: Floats, shifts: Floats
) -> tuple[Floats, Bools]:
    """Select and refit each set with its own settings; return coefficients and selection, as `columns`."""
    coefficients, selected = np.zeros(len(columns)), np.zeros(len(columns), dtype=np.bool_)
    for term in range(len(starts) - 1):
        members = columns[starts[term] : starts[term + 1]]
        chosen, sizes = _selections(train, y, members, taus[term : term + 1], mus[term])
        size = sizes[0]
        if size > 0:
            rows, room = np.empty(size, dtype=np.int64), min(size, len(y))
            for i in range(size):
                rows[i] = members[chosen[0, i]]
            factor = np.empty((room, room, 1))
            beta = _ridge(_gather(train, rows), y, shifts[term : term + 1], factor, _ZERO)
            for i in range(size):
                coefficients[starts[term] + chosen[0, i]] = beta[i, 0]
                selected[starts[term] + chosen[0, i]] = True
    return coefficients, selected
