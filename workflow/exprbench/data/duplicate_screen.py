"""Rule out most pairs of datasets from a few of their features, so that few need comparing in full."""

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.data.dataset import Dataset
from exprbench.data.pairing import ENOUGH_GENES, FEWEST_GENES, FEWEST_PAIRS, profiles, squared_distances

_SKETCHED = 256
_NEIGHBOUR = 5
# Real studies that share samples gave 0.21 at most, and independent ones mostly over 0.5.
_NEARER = 0.45


class Sketch:
    """A dataset's genes and probes, in the order of their ids' hashes, which is alike in all datasets."""

    def __init__(self, dataset: Dataset) -> None:
        genes, probes = dataset.genes, dataset.probes
        ids = genes.columns.append(probes.columns).to_numpy(dtype=object)
        self.hashes, columns = np.unique(pd.util.hash_array(ids, categorize=False), return_index=True)
        self.values = np.vstack([genes.T, probes.T], dtype=np.float32)[columns]  # features by samples
        self.accessions = set(dataset.samples["accession"].dropna())
        self.names = set(dataset.samples.index)
        self.is_panel = genes.shape[1] < ENOUGH_GENES

    def shrink(self) -> None:
        self.values = self.values[:_SKETCHED].copy()

    def may_share_samples(self, shrunk: "Sketch") -> bool:
        if not self.accessions.isdisjoint(shrunk.accessions):
            return True
        if (self.is_panel or shrunk.is_panel) and (
            len(self.names) == len(shrunk.names) or len(self.names & shrunk.names) >= FEWEST_PAIRS
        ):
            return True  # a panel's features may be the other's under different ids
        wanted = shrunk.hashes[:_SKETCHED]
        places = np.searchsorted(self.hashes, wanted).clip(max=len(self.hashes) - 1)
        common = self.hashes[places] == wanted
        if common.sum() < ENOUGH_GENES:  # too few to rule anything out
            return len(np.intersect1d(self.hashes, shrunk.hashes, assume_unique=True)) >= FEWEST_GENES
        x, y = self.values[places[common]].T, shrunk.values[common].T
        # Values as they are show a few samples copied unchanged, and correlations a cohort processed anew.
        return _has_close_pair(x, y) or _has_close_pair(profiles(x, x), profiles(y, y))


def _has_close_pair(x: Floats, y: Floats) -> bool:
    distance = squared_distances(x, y)
    return bool(np.any(_close(distance) & _close(distance.T).T))


def _close(distance: Floats) -> Bools:
    if distance.shape[1] <= _NEIGHBOUR:
        return np.ones(distance.shape, dtype=bool)
    return distance <= _NEARER * np.sort(distance, axis=1)[:, [_NEIGHBOUR]]
