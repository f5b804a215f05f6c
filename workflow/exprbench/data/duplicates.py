"""Find the same sample twice, in two datasets or in one.

Names such as S1 collide, and the raw profiles of different patients correlate at up to 0.99. So samples
match by GSM accession, or by a correlation above 0.95 once each gene is standardised.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.data.dataset import Dataset

THRESHOLD = 0.95
# Over fewer genes, high correlations arise by chance, and only a copy counts.
_ENOUGH_GENES = 50
_ENOUGH_FOR_A_COPY = 10
_COPY = 0.99999
_MOST_GENES = 5000
_ENOUGH_SAMPLES = 4
_NEIGHBOUR = 5


def shared_samples(a: Dataset, b: Dataset) -> pd.DataFrame:
    """Return `sample` (of a), `other` (of b), `correlation` and `matched_by` (accession or correlation)."""
    correlation = np.full((len(a.samples), len(b.samples)), np.nan)
    similar = np.zeros(correlation.shape, dtype=bool)
    for x, y in _common_values(a, b):
        for attempt in _correlations_between(x, y):
            correlation = np.fmax(correlation, attempt)
            similar |= _standing_out(attempt, x.shape[1], a.samples["label"], b.samples["label"])
    return _pairs(a, b, correlation, similar, np.ones_like(similar))


def duplicate_pairs(dataset: Dataset) -> pd.DataFrame:
    """Return each pair of duplicates within a dataset once, with the columns of `shared_samples`."""
    x = dataset.genes[_thinned(dataset.genes.columns)].to_numpy()
    correlation = np.full((len(x), len(x)), np.nan)
    similar = np.zeros(correlation.shape, dtype=bool)
    if x.shape[1] >= _ENOUGH_FOR_A_COPY and len(x) >= _ENOUGH_SAMPLES:
        profiles = _profiles(x, x)
        correlation = profiles @ profiles.T
        labels = dataset.samples["label"]
        similar = _standing_out(correlation, x.shape[1], labels, labels)
    return _pairs(dataset, dataset, correlation, similar, np.triu(np.ones_like(similar), 1))


def _thinned(genes: pd.Index) -> pd.Index:
    return genes[:: len(genes) // _MOST_GENES + 1]


def _common_values(a: Dataset, b: Dataset) -> Iterator[tuple[Floats, Floats]]:
    """Yield genes and, on one platform, probes too: each may have chosen another probe for a gene."""
    levels = [(a.genes, b.genes)]
    probes = a.features.index.intersection(b.features.index)
    if len(probes.difference(a.genes.columns.intersection(b.genes.columns))) > len(a.features) / 2:
        levels.append((a.probes, b.probes))
    for x, y in levels:
        common = _thinned(x.columns.intersection(y.columns))
        if len(common) >= _ENOUGH_FOR_A_COPY:
            yield x[common].to_numpy(), y[common].to_numpy()


def _profiles(values: Floats, reference: Floats) -> Floats:
    """Standardise genes as in the reference samples, then scale rows so that products are correlations."""
    spread = reference.std(axis=0)
    scores = (values - reference.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    scores -= scores.mean(axis=1, keepdims=True)
    return scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-12)


def _correlations_between(x: Floats, y: Floats) -> list[Floats]:
    """Standardise in up to three ways, as a sample's z-scores depend on the company it keeps."""
    attempts = []
    larger = max(x, y, key=len)
    if len(larger) >= _ENOUGH_SAMPLES:  # finds a few samples taken unchanged from the larger dataset
        attempts.append(_profiles(x, larger) @ _profiles(y, larger).T)
    if min(len(x), len(y)) >= _ENOUGH_SAMPLES:
        own = _profiles(x, x) @ _profiles(y, y).T
        attempts.append(own)
        best = own.argmax(axis=1)
        likely = np.flatnonzero((own.argmax(axis=0)[best] == np.arange(len(x))) & (own.max(axis=1) > 0.6))
        if len(likely) >= 2 * _ENOUGH_SAMPLES:  # the same company on both sides
            attempts.append(_profiles(x, x[likely]) @ _profiles(y, y[best[likely]]).T)
    return attempts


def _standing_out(correlation: Floats, n_genes: int, labels: pd.Series, other_labels: pd.Series) -> Bools:
    """Mark the high correlations that a strong difference between classes does not explain."""
    copies = correlation > _COPY
    if n_genes < _ENOUGH_GENES:
        return copies
    high = correlation > THRESHOLD
    return copies | (high & _singular(correlation, other_labels) & _singular(correlation.T, labels).T)


def _singular(correlation: Floats, labels: pd.Series) -> Bools:
    """Mark the columns that are far nearer to a row's sample than its other neighbours are."""
    distance = 1 - correlation
    if distance.shape[1] < _ENOUGH_SAMPLES:
        return np.ones(distance.shape, dtype=bool)
    rank = min(_NEIGHBOUR, distance.shape[1] - 1)
    near = 3 * distance < np.partition(distance, rank, axis=1)[:, [rank]]
    for name in labels.dropna().unique():
        members = (labels == name).to_numpy()
        near[near[:, members].all(axis=1)] = False
    return near


def _pairs(a: Dataset, b: Dataset, correlation: Floats, similar: Bools, considered: Bools) -> pd.DataFrame:
    codes, _ = pd.factorize(pd.concat([a.samples["accession"], b.samples["accession"]]))
    own, others = codes[: len(a.samples), None], codes[None, len(a.samples) :]
    same = (own == others) & (own >= 0)
    rows, columns = np.nonzero((same | similar) & considered)
    return pd.DataFrame(
        {
            "sample": a.samples.index[rows],
            "other": b.samples.index[columns],
            "correlation": correlation[rows, columns].clip(-1, 1).round(6),
            "matched_by": pd.array(np.where(same[rows, columns], "accession", "correlation"), "str"),
        }
    )
