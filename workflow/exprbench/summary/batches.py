"""Find the technical fields of a sample table, and the fields that follow the class.

No statistic can tell a plate that follows the class from a stage that does, so names and forms decide.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from exprbench.arrays import Floats, Ints
from exprbench.data.technical_fields import technical_readings
from exprbench.stats.folds import class_counts_by_group, exchangeable_units, labellings
from exprbench.summary.tables import ALPHA


class Batches(NamedTuple):
    batches: pd.DataFrame  # each sample's batch, in a column per technical field
    following: list[str]  # the technical fields that follow the class
    other_following: list[str]  # the other fields that do, for the user to judge


def find_batches(
    fields: pd.DataFrame, labels: pd.Series, groups: Ints | None, declared: Sequence[str] = ()
) -> Batches:
    """Sort the fields into technical ones and others. `groups` has a number for every sample of `fields`."""
    labelled = labels.notna().to_numpy()
    y = pd.factorize(labels[labelled], sort=True)[0]
    own_groups, designs = None if groups is None else groups[labelled], []
    for question in questions(y, own_groups):
        unit_of, unit_y, strata = exchangeable_units(question, own_groups)
        designs.append((unit_of, labellings(unit_y, strata, np.random.default_rng(0))))

    def chance(cells: pd.Series) -> float:
        each = [association_p(batch_shares(cells[labelled], units), shuffles) for units, shuffles in designs]
        return min(each) * len(each)

    batches, others = {}, []
    for name, cells in fields.items():
        if readings := ([cells] if name in declared else []) + technical_readings(name, cells):
            batch = _shared_reading(readings, np.arange(len(cells)) if groups is None else groups)
            if name in declared or 1 < batch.nunique() < batch.count():
                batches[name] = batch
        elif not _respells(cells[labelled], y):
            others.append(name)
    return Batches(
        pd.DataFrame(batches, index=fields.index),
        [name for name, cells in batches.items() if chance(cells) <= ALPHA],
        # Stricter, as a table may have a hundred fields.
        [name for name in others if chance(_binned(fields[name])) <= ALPHA / 5],
    )


def questions(y: Ints, groups: Ints | None) -> list[Ints]:
    """Return the labels to test: the classes and, where patients join only some classes, the sets so joined.

    A patient's labels are shuffled among that patient's samples. In a design such as disease by treatment,
    that tests the treatment alone, and the disease needs a test between patients.
    """
    counts = class_counts_by_group(y, groups)[1]
    n_sets, set_of = connected_components(counts.T @ counts)
    return [y, set_of[y]] if 1 < n_sets < len(set_of) else [y]


def batch_shares(cells: pd.Series, unit_of: Ints) -> Floats:
    """Return the share of each unit's samples in each batch. Units that share no batch make one together."""
    codes = pd.factorize(cells, use_na_sentinel=False)[0]
    shares = np.zeros((unit_of.max() + 1, codes.max() + 1))
    np.add.at(shares, (unit_of, codes), 1 / np.bincount(unit_of)[unit_of])
    lone = (shares > 0).sum(axis=0) == 1
    return np.column_stack([shares[:, ~lone], shares[:, lone].sum(axis=1)]) if lone.any() else shares


def association_p(shares: Floats, shuffles: Ints) -> float:
    """Return the permutation p of the chi-square between batch and class. Row 0 has the true classes."""
    chi_square = np.zeros(len(shuffles))
    for label, size in enumerate(np.bincount(shuffles[0])):
        chi_square += ((shuffles == label) @ shares) ** 2 @ (1 / shares.sum(axis=0)) / size
    return float(np.mean(chi_square >= chi_square[0] - 1e-9))


def _shared_reading(readings: list[pd.Series], groups: Ints) -> pd.Series:
    """Give each sample its finest batch that another patient shares: the day, say, or else the month."""
    batch = readings[0]
    for coarser in readings[1:]:
        sharing = pd.Series(groups, index=batch.index).groupby(batch).transform("nunique")
        batch = batch.mask((sharing == 1) & coarser.notna(), coarser)
    return batch


def _respells(cells: pd.Series, y: Ints) -> bool:
    """Say whether the field names the classes one for one, or merges whole classes."""
    known = cells.notna().to_numpy()
    return bool((cells[known].groupby(y[known]).nunique() <= 1).all())


def _binned(cells: pd.Series) -> pd.Series:
    """Cut a measurement, such as age, into thirds."""
    numbers = pd.to_numeric(cells, errors="coerce")
    if numbers.count() < cells.count() or numbers.nunique() <= 6:
        return cells
    return np.ceil(3 * numbers.rank(pct=True))
