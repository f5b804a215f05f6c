"""What a method is given to learn from: the training samples after merging, gene selection and scaling."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Floats, Ints
from exprbench.errors import CannotFit
from exprbench.evaluation.task import Task
from exprbench.methods.source import Source
from exprbench.methods.variant import Variant

NO_SOURCE = "no source: no other labelled dataset is in its family"
Columns = Ints | slice
EVERY_COLUMN = slice(None)


@dataclass(frozen=True)
class Scaling:
    """Each feature's centre and unit, from training samples alone.

    Centring on the whole dataset would give a held-out sample away: its values
    would be minus the sum of the others.
    """

    centre: Floats
    unit: Floats
    columns: pd.Index

    @classmethod
    def of(cls, training: Floats, columns: pd.Index, scale: str) -> "Scaling":
        unit = np.ones(len(columns))
        if scale == "z":
            spread = training.std(axis=0, ddof=1)
            unit = np.where(spread > 1e-12, spread, np.inf)
        return cls(training.mean(axis=0), unit, columns)

    def apply(self, values: Floats) -> pd.DataFrame:
        scaled = values - self.centre
        scaled /= self.unit
        return pd.DataFrame(scaled, columns=self.columns, copy=False)


class TrainingSet(NamedTuple):
    """One class against the rest. `scaling` takes any sample of the target to the scale of `X`."""

    X: pd.DataFrame
    y: Ints
    groups: Ints
    kept: Columns  # where the columns of `X` are among the task's
    scaling: Scaling


def _sources(task: Task, positive: int) -> list[Source]:
    if sources := task.side_inputs.get(positive, {}).get("sources"):
        return sources
    raise CannotFit(NO_SOURCE)


def _measured_by_all(variant: Variant, task: Task, positive: int) -> Columns:
    """Return the columns that every merged or borrowed cohort has too."""
    if task.borrowed is not None and not len(task.borrowed):
        raise CannotFit("no other cohort has samples to lend")
    others = [] if task.borrowed is None else [task.borrowed]
    if variant.merge:
        others += [source.expression for source in _sources(task, positive)]
    if not others:
        return EVERY_COLUMN
    shared = np.flatnonzero(
        np.all([other.columns.get_indexer(task.X.columns) >= 0 for other in others], axis=0)
    )
    if len(shared) < 2:
        raise CannotFit("fewer than two genes are measured in all the cohorts that it pools")
    return shared


def training_set(
    variant: Variant, task: Task, train: Ints, positive: int, chosen: Ints | None = None
) -> TrainingSet:
    """Prepare the samples at positions `train`. Columns `chosen` beforehand replace the `select` step."""
    kept, width = _measured_by_all(variant, task, positive), task.X.shape[1]
    own, own_y = task.X.to_numpy()[train][:, kept], (task.y[train] == positive).astype(np.int64)
    values, y, groups, genes = own, own_y, task.groups[train], task.X.columns[kept]
    centre, unit = np.zeros(width), np.ones(width)
    if variant.merge:
        from exprbench.methods.steps.merge import merge  # here, as most jobs have no steps

        values, y, groups, adjustment = merge(variant.merge, own, y, groups, genes, _sources(task, positive))
        centre[kept], unit[kept] = adjustment

    within: Columns = EVERY_COLUMN
    if chosen is not None:
        within = np.searchsorted(np.arange(width)[kept], chosen)
    elif variant.select:
        from exprbench.methods.steps.select import choose, gene_p, meta_analysis_p

        if variant.selects_with_sources:
            p = meta_analysis_p(own, own_y, genes, _sources(task, positive))
        else:
            p = gene_p(variant.select["test"], values, y)
        within = choose(p, variant.select)
    if not isinstance(within, slice):
        kept, values, genes = np.arange(width)[kept][within], values[:, within], genes[within]

    last = Scaling.of(values, genes, variant.entry.scale)
    centre[kept] += last.centre * np.where(np.isinf(unit[kept]), 0, unit[kept])
    unit[kept] *= last.unit
    return TrainingSet(last.apply(values), y, groups, kept, Scaling(centre, unit, task.X.columns))


def unlabelled_samples(task: Task, training: TrainingSet, spare: Ints | None) -> pd.DataFrame | None:
    """Return the cohort's own unlabelled samples, those at positions `spare`, and the borrowed ones."""
    own = [] if task.unlabelled is None else [task.unlabelled.to_numpy()]
    if spare is not None:
        own.append(task.X.to_numpy()[spare])
    found = [training.scaling.apply(values).to_numpy()[:, training.kept] for values in own]
    if task.borrowed is not None:
        z_scores = task.borrowed.to_numpy()[:, task.borrowed.columns.get_indexer(training.X.columns)]
        found.append(z_scores * training.X.to_numpy().std(axis=0, ddof=1))
    return pd.DataFrame(np.vstack(found), columns=training.X.columns) if sum(map(len, found)) else None
