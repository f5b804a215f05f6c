"""Train one method on some samples: tune it, fit it, and join it with the clinical covariates."""

from dataclasses import replace

from exprbench.arrays import Ints
from exprbench.model.fit import Preselected, fit
from exprbench.model.model import Model
from exprbench.model.prevalidation import join_covariates
from exprbench.model.task import Task
from exprbench.model.tuning import best_point
from exprbench.model.variant import Variant


def train(
    variant: Variant,
    task: Task,
    rows: Ints,
    seed: int,
    spare: Ints | None = None,
    preselected: Preselected | None = None,
) -> Model:
    """Only the labels of the samples at `rows` are read. Those at `spare` may serve without theirs."""
    tuned = best_point(variant, task, rows, seed) if variant.tune else {}
    variant = variant.at(tuned)
    if not variant.covariates:
        return replace(fit(variant, task, rows, seed, spare, preselected), tuned=tuned)
    model = fit(variant.for_ranking(), task, rows, seed, spare, preselected)
    return replace(join_covariates(model, variant, task, rows, seed, preselected), tuned=tuned)
