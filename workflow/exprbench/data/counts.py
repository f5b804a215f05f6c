"""RNA-seq counts, samples by genes, as edgeR treats them when it is told nothing of the classes.

Robinson and Oshlack (2010), Genome Biology 11:R25; Chen, Lun and Smyth (2016), F1000Research 5:1438.
"""

import numpy as np

from exprbench.arrays import Bools, Floats
from exprbench.data.quantiles import central

_MIN_COUNT = 10
_MIN_TOTAL = 15
_ON_OVER_MEAN = 6
_PRIOR_COUNT = 2
_RATIO_TRIM = 0.3
_ABUNDANCE_TRIM = 0.05


def well_counted(counts: Floats) -> Bools:
    """Mark the genes with about ten reads in a tenth of the samples, and in two at least.

    edgeR takes that number from the smallest class, which a label-free step may not know. Its default
    without classes, 70% of the samples, would remove the genes that only one class expresses.
    """
    sizes = counts.sum(axis=1)
    needed = min(len(counts), max(2, int(np.ceil(len(counts) / 10))))
    enough = counts >= (_MIN_COUNT * sizes / np.median(sizes))[:, None] - 1e-12
    return (enough.sum(axis=0) >= needed) & (counts.sum(axis=0) >= _MIN_TOTAL)


def on_and_off(counts: Floats) -> Bools:
    """Mark the genes that a few samples express far above the rest: the markers of a small class."""
    sizes = counts.sum(axis=1)
    shares = _ON_OVER_MEAN * counts.sum(axis=0) / sizes.sum()
    on = (row >= np.maximum(_MIN_COUNT, shares * size) for row, size in zip(counts, sizes, strict=True))
    return np.asarray(sum(on)) >= max(3, len(counts) / 50)


def thin(counts: Floats, share: float, random: np.random.Generator) -> Floats:
    """Return one library as if only a share of it had been sequenced. Fractions of a read are scaled."""
    return random.binomial(counts.astype(np.int64), share) + counts % 1 * share


def library_sizes(counts: Floats, tmm: bool) -> Floats:
    return counts.sum(axis=1) * (_tmm_factors(counts) if tmm else 1)


def size_against(sample: Floats, reference: Floats, tmm: bool) -> float:
    """Return how many times deeper one library is than a reference."""
    return sample.sum() / reference.sum() * (2 ** _log_factor(sample, reference) if tmm else 1)


def _tmm_factors(counts: Floats) -> Floats:
    """Return each sample's trimmed mean of M-values, scaled to a geometric mean of one."""
    sizes = counts.sum(axis=1)
    seen = counts.any(axis=0)
    upper = np.array([np.quantile(row[seen], 0.75) for row in counts]) / sizes
    if np.median(upper) < 1e-20:
        reference = counts[np.argmax([np.sqrt(row).sum() for row in counts])]
    else:
        reference = counts[np.argmin(np.abs(upper - upper.mean()))]
    log_factors = np.array([_log_factor(row, reference) for row in counts])
    return 2 ** (log_factors - log_factors.mean())


def _log_factor(sample: Floats, reference: Floats) -> float:
    size, reference_size = sample.sum(), reference.sum()
    both = (sample > 0) & (reference > 0)
    sample, reference = sample[both], reference[both]
    ratio = np.log2((sample / size) / (reference / reference_size))
    if not len(ratio) or np.abs(ratio).max() < 1e-6:
        return 0.0
    abundance = (np.log2(sample / size) + np.log2(reference / reference_size)) / 2
    variance = (size - sample) / size / sample + (reference_size - reference) / reference_size / reference
    kept = central(ratio, _RATIO_TRIM) & central(abundance, _ABUNDANCE_TRIM)
    return float(np.average(ratio[kept], weights=1 / variance[kept])) if kept.any() else 0.0


def per_million(counts: Floats, size: float, usual_size: float, log: bool = True) -> Floats:
    """Return one library's counts per million. Logs get a prior count in proportion to its size."""
    if not log:
        return counts * (1e6 / size)
    prior = _PRIOR_COUNT * size / usual_size
    return np.log2((counts + prior) * (1e6 / (size + 2 * prior)))
