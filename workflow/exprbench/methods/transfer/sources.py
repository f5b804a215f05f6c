"""How far to believe each source, and whether the sources together apply to the target."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from exprbench.arrays import Floats
from exprbench.methods.source import Source, related_sources
from exprbench.methods.transfer.studies import AlignedSource, Target, agreement, align_source, signature

_LARGEST_SOURCE = 200  # studies differ, so no source is worth more samples than this
_RECORD_SIZE = 100  # a source's record weighs as much as this many of the target's samples
_HALF_CREDIT = 0.1  # the agreement at which a source counts for half its size
_ODDS_OF_NOISE = 5  # against sources whose records are exactly those of chance
_CLEAR_Z = 3  # standard errors of agreement with the target that vouch for a source, whatever its record

_SIGNS = np.array([1, -1, 0])  # the records apply to the target, apply in reverse, or do not apply
_PRIOR = np.array([0.9, 0.05, 0.05])  # for sources that hold a signal


class Reading(NamedTuple):
    """One way to use the sources."""

    probability: float
    counts: Floats  # the samples that each source counts for, negative where its classes are swapped


class Panel(NamedTuple):
    """The sources that share genes with the target, and what they say of each other."""

    names: Sequence[str]
    strangers: Sequence[str]  # the sources left out
    sources: Sequence[AlignedSource]
    signatures: Floats
    records: Floats  # each one's mean agreement with all of them, itself included

    @property
    def sizes(self) -> Floats:
        return np.array([1 / (1 / source.size + 1 / _LARGEST_SOURCE) for source in self.sources])

    def counts(self, agreements: Floats) -> Floats:
        return self.sizes * agreements / (np.abs(agreements) + _HALF_CREDIT)

    def credibility(self) -> float:
        """Return the probability that the sources hold any signal, from their records alone."""
        # Chance gives each agreement a variance of 1 / size, and each pair of sources is counted twice.
        precision = len(self.sources) * sum(source.size for source in self.sources) / 2
        record = max(np.average(self.records, weights=self.sizes), 0)
        return float(expit(precision * record**2 / 2 - np.log(_ODDS_OF_NOISE)))

    def readings(self, target: Target) -> list[Reading]:
        """Weigh the readings by how well each explains the sources' agreement with the target."""
        counts = self.counts(self.records)
        if not counts.any():
            return [Reading(1.0, counts)]
        agreements = agreement(target.z, target.y, self.signatures * target.quality)
        observed, expected = np.array([agreements, self.records]) @ counts / np.abs(counts).sum()
        credibility = self.credibility()
        prior = credibility * _PRIOR + (1 - credibility) * (_SIGNS == 0)
        posterior = softmax(np.log(prior) + target.size * _log_likelihood(observed, _SIGNS * expected))
        own = target.size / (target.size + _RECORD_SIZE)
        seen, recorded = own * agreements, (1 - own) * self.records
        clear = np.abs(agreements) * np.sqrt(target.size) > _CLEAR_Z
        beliefs = seen + recorded, seen - recorded, seen * clear
        return [
            Reading(p, self.counts(belief)) for p, belief in zip(posterior.tolist(), beliefs, strict=True)
        ]

    def shares(self, readings: Sequence[Reading], own_size: float) -> dict[str, float]:
        """Return each source's signed share of the pooled samples, averaged over the readings."""
        shares = np.sum([p * counts / (np.abs(counts).sum() + own_size) for p, counts in readings], axis=0)
        unused = {f"{name} (no gene in common)": 0.0 for name in self.strangers}
        return dict(zip(self.names, shares.tolist(), strict=True)) | unused


def _log_likelihood(observed: float, expected: Floats) -> Floats:
    """Return it per sample, for a standardised label that is `expected` times the score plus normal noise."""
    noise = np.maximum(1 - expected**2, np.finfo(np.float32).eps)
    return -((1 - 2 * expected * observed + expected**2) / noise + np.log(noise)) / 2


def convene(sources: Sequence[Source], genes: NDArray[np.object_], classes: NDArray[Any]) -> Panel:
    """Align the sources with the target's genes, and try each one's signature on all of them."""
    aligned = {source: align_source(source, genes, classes) for source in sources}
    related_sources(list(aligned), [study.n_shared for study in aligned.values()], len(genes))
    names = [source.name for source in aligned if aligned[source].n_shared]
    strangers = [source.name for source in aligned if not aligned[source].n_shared]
    studies = [study for study in aligned.values() if study.n_shared]
    signatures = np.array([signature(study.effects) for study in studies])
    table = np.zeros((len(studies), len(studies)))
    for row, study in enumerate(studies):
        table[row] = agreement(study.z, study.y, signatures)
        table[row, row] = study.skill
    return Panel(names, strangers, studies, signatures, (table + table.T).sum(axis=0) / (2 * len(table)))
