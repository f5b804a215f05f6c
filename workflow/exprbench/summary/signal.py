"""Do the classes differ at all? One permutation test, which fits no classifier.

Each gene's r² with the class, on values and on ranks, is pooled in ways that suit anything from one strong
gene to many weak ones. A labelling's statistic is its best rank in any of them.
"""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.stats import rankdata

from exprbench.arrays import Floats, Ints
from exprbench.stats.folds import exchangeable_units, labellings
from exprbench.summary.batches import ALPHA, association_p, batch_shares

_GENES_AT_ONCE = 256
# As in a moderated t-test, each gene's variance is drawn towards the typical one, by this many samples' worth.
_PRIOR_SAMPLES = 4
_UNITS_PER_ADJUSTED_BATCH = 5


class SignalTest(NamedTuple):
    finding: Literal["signal", "none", "confounded"]
    p: float
    p_ignoring_batches: float
    least_p: float  # the smallest `p` that this design allows
    confounded_by: list[str]  # empty unless the finding is `confounded`


def signal_test(
    values: pd.DataFrame, labels: pd.Series, groups: Ints | None, batches: pd.DataFrame, seed: int
) -> SignalTest:
    """Test labelled samples, permuting whole groups and allowing for each column of `batches`."""
    rng = np.random.default_rng(seed)
    y = pd.factorize(labels, sort=True)[0]
    unit_of, unit_y, strata = exchangeable_units(y, groups)
    shuffles = labellings(unit_y, strata, rng)
    if (
        len(shuffles) < 2 / ALPHA
        and strata.all()
        and not pd.MultiIndex.from_arrays([strata, unit_y]).has_duplicates
    ):
        # Under six pairs could never pass. What a pair shares only counts against a test that ignores it.
        strata = np.zeros_like(strata)
        shuffles = labellings(unit_y, strata, rng)
    x = _unit_means(values, unit_of, shuffles)

    p, least_p = p_ignoring, _ = _permutation_p(x, shuffles, _indicators(strata))
    shares = {name: batch_shares(cells, unit_of) for name, cells in batches.items()}
    chance = {name: association_p(each, shuffles) for name, each in shares.items()}
    ordered = sorted(shares, key=chance.__getitem__)
    following = [name for name in ordered if chance[name] <= ALPHA]

    adjusted = []
    spare = len(unit_y) / _UNITS_PER_ADJUSTED_BATCH
    for name in ordered:
        # Each further stratum leaves fewer labellings, so only a field that still follows the class makes any.
        if association_p(shares[name], shuffles) <= ALPHA / len(shares):
            strata = np.unique([strata, shares[name].argmax(axis=1)], axis=1, return_inverse=True)[1]
            shuffles = labellings(unit_y, strata, rng)
        cost = shares[name].shape[1] - 1
        if name in following or 0 < cost <= spare:
            adjusted.append(shares[name])
            spare -= cost
    if adjusted:
        p, least_p = _permutation_p(x, shuffles, np.column_stack([_indicators(strata), *adjusted]))

    if p <= ALPHA:
        return SignalTest("signal", p, p_ignoring, least_p, [])
    if following and (p_ignoring <= ALPHA or least_p == 1):
        return SignalTest("confounded", p, p_ignoring, least_p, following)
    return SignalTest("none", p, p_ignoring, least_p, [])


def _indicators(codes: Ints) -> Floats:
    return (codes[:, None] == np.unique(codes)).astype(float)


def _unit_means(values: pd.DataFrame, unit_of: Ints, shuffles: Ints) -> Floats:
    """Return genes by units, in an order of the genes' own, so that rounding is the same however they came."""
    weights = _indicators(unit_of)
    sizes = weights.sum(axis=0)
    # Larger groups have steadier means, which would pass for a difference if one class had more of them.
    if association_p(_indicators(sizes), shuffles) <= 4 * ALPHA:
        weights *= weights.cumsum(axis=0) <= sizes.min()
    x = values.to_numpy(dtype=float).T
    x = x @ (weights / weights.sum(axis=0))
    return x[np.lexsort((x[:, 0], x.sum(axis=1)))]


def _permutation_p(x: Floats, shuffles: Ints, nuisance: Floats) -> tuple[float, float]:
    """Return the p of the first labelling, given the columns of `nuisance`, and the least p possible."""
    # Labellings that only swap the names of classes must tie, so each split is scored once.
    first_seen = np.column_stack([(shuffles == label).argmax(axis=1) for label in np.unique(shuffles[0])])
    _, kept, split_of = np.unique(
        np.take_along_axis(first_seen, shuffles, axis=1), axis=0, return_index=True, return_inverse=True
    )
    basis = orth(nuisance)
    contrasts = np.concatenate(
        [_contrasts(some, basis) for some in np.array_split(shuffles[kept], len(kept) // 200 + 1)]
    )
    if len(kept) == 1 or not contrasts[split_of[0]].any():
        return 1.0, 1.0
    statistics = _pooled_r2(x, contrasts, basis)[:, split_of]
    best_rank = rankdata(-statistics, "max", axis=1).min(axis=0)
    # Several labellings may each come first in something. The one that leads by most wins.
    spread = np.maximum(statistics.std(axis=1, keepdims=True), 1e-300)
    lead = ((statistics - statistics.mean(axis=1, keepdims=True)) / spread).max(axis=0)
    as_extreme = (best_rank < best_rank[0]) | ((best_rank == best_rank[0]) & (lead >= lead[0]))
    return float(as_extreme.mean()), float(np.bincount(split_of).min() / len(shuffles))


def _contrasts(shuffles: Ints, basis: Floats) -> np.ndarray:
    """For each labelling, return orthonormal rows that span what it adds to `basis`, padded with zeros."""
    classes = (shuffles[:, None] == np.unique(shuffles[0])[1:, None]).astype(float)
    _, lengths, directions = np.linalg.svd(classes - classes @ basis @ basis.T, full_matrices=False)
    return (directions * (lengths[..., None] > 1e-6)).astype(np.float32)


def _pooled_r2(x: Floats, contrasts: np.ndarray, basis: Floats) -> Floats:
    """Return statistics by labellings: the sums of r², r⁴ and r⁸ and the largest F, on values and on ranks."""
    n_labellings, _, n = contrasts.shape
    flat = contrasts.reshape(-1, n)
    blocks = np.array_split(x, len(x) // _GENES_AT_ONCE + 1)
    variances = np.concatenate([((b - b @ basis @ basis.T) ** 2).sum(axis=1) for b in blocks]) / max(
        n - basis.shape[1], 1
    )
    typical = np.median(variances[variances > 1e-12]) if (variances > 1e-12).any() else 1
    pooled = np.zeros((2, 4, n_labellings))
    for block in blocks:
        for totals, genes, prior in zip(
            pooled, (block, rankdata(block, axis=1)), (typical, n * n / 120), strict=True
        ):
            residuals = genes - genes @ basis @ basis.T
            scale = np.sqrt((residuals**2).sum(axis=1, keepdims=True) + _PRIOR_SAMPLES * prior)
            r = ((residuals / scale).astype(np.float32) @ flat.T).reshape(len(block), n_labellings, -1)
            power = np.einsum("glk,glk->gl", r, r)
            totals[3] = np.maximum(totals[3], power.max(axis=0))
            for total in totals[:3]:
                total += power.sum(axis=0)
                power *= power
    pooled[:, 3] /= np.maximum(1 - pooled[:, 3], 1e-6)
    return pooled.reshape(-1, n_labellings)
