"""Join a method's score with the clinical covariates by pre-validation (Tibshirani and Efron 2002).

Each training sample gets its gene score from a fit that did not see it. That one score then stands beside
the covariates in a logistic regression, so thousands of genes cannot drown them, nor flatter themselves.
"""

from dataclasses import replace

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.methods.registry import REGISTRY
from exprbench.model.calibration import ScoreScale
from exprbench.model.fit import Preselected, inner_fits
from exprbench.model.model import Joint, Member, Model
from exprbench.model.task import Task
from exprbench.model.training_set import TrainingSet
from exprbench.model.variant import Variant


def join_covariates(
    model: Model, variant: Variant, task: Task, rows: Ints, seed: int, preselected: Preselected | None
) -> Model:
    """Return the model, fitted on `rows`, with the covariates added to each member."""
    values = task.X.to_numpy()
    held_out = {(member.positive, member.part): np.zeros(len(task.y)) for member in model.members}
    for train, test, inner in inner_fits(variant, task, rows, seed, preselected):
        for member in inner.members:
            scale = ScoreScale.of(member.assess(values[train]).score)
            if (member.positive, member.part) in held_out:
                held_out[member.positive, member.part][test] = scale.apply(member.assess(values[test]).score)
    joined = (_joined(m, task, rows, held_out[m.positive, m.part][rows]) for m in model.members)
    return replace(model, members=tuple(joined))


def _joined(member: Member, task: Task, rows: Ints, gene_score: Floats) -> Member:
    clinical = TrainingSet.of(task, rows, member.positive, task.covariate_columns).filled().standardised("z")
    held_out = ScoreScale.of(gene_score)
    weights, intercept = _regression(
        np.column_stack([clinical.values, held_out.apply(gene_score)]), clinical.y
    )
    if weights[-1] <= 0:  # on noise, held-out scores lean the wrong way, and a score is never flipped
        weights, intercept = _regression(np.column_stack([clinical.values, 0 * gene_score]), clinical.y)
    own = ScoreScale.of(member.assess(task.X.to_numpy()[rows]).score)
    gene_weight = weights[-1] / held_out.spread / own.spread
    intercept -= gene_weight * (own.mean + own.spread * held_out.mean)
    return replace(
        member, clinical=clinical.transform, joint=Joint(weights[:-1], float(gene_weight), intercept)
    )


def _regression(X: Floats, y: Ints) -> tuple[Floats, float]:
    """Fit the method `clinical`, so that the two differ only by the genes. 0 lies at the class's share."""
    scorer = REGISTRY["clinical"].load()().without_boundary().fit(X, y).scorer()
    weights = np.bincount(scorer.columns, scorer.weights, X.shape[1]).astype(float)
    return weights, float(scorer.intercept - np.log(y.mean() / (1 - y.mean())))
