"""From a dataset's counts to counts per million: the genes to keep, library sizes and thinning."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.config.normalisation import NormaliseSettings
from exprbench.data import counts
from exprbench.data.cells import listed
from exprbench.data.nuisance import follows_class
from exprbench.data.quantiles import percentiles
from exprbench.data.work import Work
from exprbench.errors import InputError

_LIBRARIES_KEPT = 20


class Libraries(NamedTuple):
    sizes: Floats  # after any thinning
    depths: Floats  # as supplied, in log2 over the mean of `sizes`
    percentiles: list[list[float]]  # of the counts, or their logs
    some: pd.DataFrame  # a few libraries' counts of the genes that gave the sizes


def scale_counts(work: Work, labels: pd.Series, steps: NormaliseSettings) -> Libraries:
    """Turn counts into counts per million."""
    if steps.floor or steps.ceiling:
        raise InputError("`floor` and `ceiling` do not apply to counts. Remove them, or set `values`.")
    reads = _reads(work.values, work.samples)
    if (shallow := reads < np.median(reads) / 50).any():
        work.record.note(
            f"{listed(work.samples[shallow])}: under 2% of the usual number of reads. "
            "If those libraries failed, remove them with `drop`."
        )
    sizing, sizes = _measure_libraries(work, steps)
    supplied = sizes
    if follows_class(sizes, labels) if steps.thin == "auto" else steps.thin:
        _thin(work, sizes)
        sizing, sizes = _measure_libraries(work, steps)
    rows = work.samples.argsort()[:: len(sizes) // _LIBRARIES_KEPT + 1]
    some = pd.DataFrame(work.values[rows][:, sizing], work.samples[rows], work.features.index[sizing])
    if steps.drop_low_counts:
        work.keep(sizing | (steps.keep_on_off and counts.on_and_off(work.values)), "too few reads")
    else:
        work.keep(sizing, "no reads")
    before = [percentiles(np.log2(row + 1) if steps.log else row) for row in work.values]
    for row, size in zip(work.values, sizes, strict=True):
        row[:] = counts.per_million(row, size, size if work.alone else sizes.mean(), steps.log)
    factors = ", with TMM factors" if steps.tmm else ""
    work.record.step(f"Took {'log2 ' if steps.log else ''}counts per million{factors}.")
    return Libraries(sizes, np.log2(supplied / sizes.mean()), before, some)


def _reads(values: Floats, samples: pd.Index) -> Floats:
    reads = values.sum(axis=1)
    if len(names := samples[reads == 0]):
        raise InputError(f"{listed(names)}: no reads. Remove such samples: `drop: {{sample: [{names[0]}]}}`.")
    return reads


def _measure_libraries(work: Work, steps: NormaliseSettings) -> tuple[Bools, Floats]:
    """Return the genes that count towards a library's size, and the sizes."""
    sizing = np.ones(work.values.shape[1], dtype=bool)
    if steps.drop_low_counts and not work.alone:
        sizing = counts.well_counted(work.values)
    elif steps.drop_constant and not work.alone:
        sizing = work.values.sum(axis=0) > 0
    if not sizing.any():
        raise InputError("every gene has too few reads. See `drop_low_counts` under `normalise`.")
    values = work.values.compress(sizing, axis=1)
    _reads(values, work.samples)
    return sizing, counts.library_sizes(values, steps.tmm)


def _thin(work: Work, sizes: Floats) -> None:
    """Scaling cannot make a shallow library as exact as a deep one, but the reverse can be done."""
    depth, by_id = max(sizes.min(), np.quantile(sizes, 0.1) / 2), work.by_id()  # not down to a failed library
    shares = np.minimum(depth / sizes, 1).round(6)
    for row, share, random in zip(work.values, shares, work.randoms("thin"), strict=True):
        row[by_id] = counts.thin(row[by_id], share, random)
    work.record.facts["thinned"] = True
    work.record.note(
        f"So that depth cannot tell the classes apart, libraries were thinned to about {depth:,.0f} reads, "
        f"from a median of {np.median(sizes):,.0f}."
    )
