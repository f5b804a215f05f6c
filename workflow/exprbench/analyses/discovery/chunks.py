"""The costly part of KDVS, cut into chunks that run as separate jobs, and joined again."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from exprbench.analyses.discovery.nested import METRICS, Outcome, Procedure, cross_validate
from exprbench.analyses.discovery.significance import random_sets, reference_sizes
from exprbench.analyses.discovery.target import Target
from exprbench.arrays import Floats, Ints
from exprbench.config.kdvs import DiscoverySettings
from exprbench.methods.kdvs.sets import ColumnSets
from exprbench.stats.folds import shuffle_labels

PROTOCOLS = ("honest", "published")
FOLDS, SHUFFLE = 1, 2  # streams of random numbers
_DRAWS_AT_ONCE = 25

Chunk = Mapping[str, Any]  # arrays, as `np.savez` stores them


class Evidence(NamedTuple):
    """All that was measured for one class under one protocol."""

    observed: Outcome
    shuffled: Floats  # errors: sets by mus by shuffles
    random: Floats  # metrics at the smallest mu: draws by distinct reference sizes by METRICS


def assign_chunks(sizes: Ints, small_size: int, n_chunks: int) -> Ints:
    """Give each set, the costliest first, to the chunk with the least work so far."""
    costs = np.where(sizes <= small_size, 3 + sizes + sizes**2 / 10, 400 + 3 * sizes)
    loads = [(0.0, chunk) for chunk in range(n_chunks)]
    chunk_of = np.empty(len(sizes), dtype=np.int64)
    for index in np.argsort(-costs, kind="stable"):
        load, chunk_of[index] = loads[0]
        heapq.heapreplace(loads, (load + costs[index], loads[0][1]))
    return chunk_of


def rival_sizes(target: Target, small_size: int) -> Ints:
    """Return the size of the random sets that each set is compared with."""
    return reference_sizes(target.sets.sizes, small_size, int((target.gene_of >= 0).sum()))


def _shuffled_errors(
    target: Target, y: Floats, sets: ColumnSets, procedure: Procedure, shuffles: int, seed: int
) -> Floats:
    errors = np.empty((len(sets), len(procedure.mus), shuffles))
    for shuffle in range(shuffles):
        rng = np.random.default_rng([seed, SHUFFLE, 1 + shuffle])
        labels = shuffle_labels(y.astype(int), target.groups, rng).astype(float)
        outcome = cross_validate(
            target.rows, labels, target.groups, sets, procedure, [seed, FOLDS, 1 + shuffle]
        )
        errors[..., shuffle] = outcome.metric("error")
    return errors


def _random_metrics(target: Target, y: Floats, draws: Ints, procedure: Procedure, seed: int) -> Floats:
    sizes = np.unique(rival_sizes(target, procedure.tuner.small_size))
    procedure = replace(procedure, mus=procedure.mus[:1])
    metrics = np.empty((len(draws), len(sizes), len(METRICS)))
    for start in range(0, len(draws), _DRAWS_AT_ONCE):
        block = slice(start, start + _DRAWS_AT_ONCE)
        sets = random_sets(target.gene_of, sizes, draws[block], seed)
        outcome = cross_validate(target.rows, y, target.groups, sets, procedure, [seed, FOLDS])
        metrics[block] = outcome.metrics.reshape(metrics[block].shape)
    return metrics


def score_chunk(target: Target, settings: DiscoverySettings, chunk: int) -> Chunk:
    """Score one chunk's terms and random sets. No result depends on what else is in the chunk."""
    seed, n_chunks = settings.seed, settings.chunks
    indices = np.flatnonzero(assign_chunks(target.sets.sizes, settings.small_size, n_chunks) == chunk)
    sets, draws = target.sets.take(indices), np.arange(chunk, settings.random_sets, n_chunks)
    arrays: dict[str, Any] = {"indices": indices}
    for number, positive in enumerate(target.positives):
        if target.status(positive) != "ok":
            continue
        y = target.signs(positive)
        for protocol in PROTOCOLS:
            procedure, leading = Procedure.of(settings, protocol), protocol == settings.protocol
            shuffles = settings.shuffles if leading or protocol == "honest" else 0
            metrics, frequency = cross_validate(target.rows, y, target.groups, sets, procedure, [seed, FOLDS])
            arrays |= {
                f"{number}.{protocol}.metrics": metrics,
                f"{number}.{protocol}.frequency": frequency,
                f"{number}.{protocol}.shuffled": _shuffled_errors(target, y, sets, procedure, shuffles, seed),
                f"{number}.{protocol}.random": _random_metrics(
                    target, y, draws if leading else draws[:0], procedure, seed
                ),
            }
    return arrays


def join_chunks(target: Target, chunks: Sequence[Chunk], positive: str, protocol: str) -> Evidence:
    metrics, frequency, shuffled, random = (
        [chunk[f"{target.positives.index(positive)}.{protocol}.{part}"] for chunk in chunks]
        for part in ("metrics", "frequency", "shuffled", "random")
    )
    indices = [chunk["indices"] for chunk in chunks]
    parts = zip(indices, map(Outcome, metrics, frequency), strict=True)
    observed = Outcome.joined(target.sets, metrics[0].shape[1], parts)
    return Evidence(
        observed, np.concatenate(shuffled)[np.argsort(np.concatenate(indices))], np.concatenate(random)
    )
