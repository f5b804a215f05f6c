"""Give a model its probabilities, boundary and threshold, from held-out scores."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from exprbench.arrays import Floats, Ints
from exprbench.config.methods import ThresholdSettings
from exprbench.errors import CannotFit
from exprbench.methods.common.boundary import class_gap, midpoint_offset
from exprbench.model.calibration import Calibration, ScoreScale, threshold_for
from exprbench.model.model import Model
from exprbench.model.task import Task


def with_score_scales(model: Model, training: Floats) -> Model:
    """Let each member's scores for its own training samples set a scale that other fits share."""
    members = (
        replace(each, score_scale=ScoreScale.of(each.assess(training).score)) for each in model.members
    )
    return replace(model, members=tuple(members))


class HeldOutScores:
    """Scores on the common scale, by positive class and part."""

    def __init__(self) -> None:
        self._found: dict[tuple[int, str], list[tuple[Ints, Floats]]] = defaultdict(list)

    def add(self, model: Model, rows: Ints, scores: Floats) -> None:
        """Take the scores, members by samples, that a model with score scales gave to the task's `rows`."""
        for member, score in zip(model.members, scores, strict=True):
            assert member.score_scale is not None
            self._found[member.positive, member.part].append(
                (rows, member.score_scale.apply(score + member.boundary))
            )

    def calibrate(
        self, model: Model, task: Task, threshold: ThresholdSettings | None, excess_log_odds: float
    ) -> Model:
        """With no held-out score, as when a class has one training sample, the model has no probabilities."""
        if threshold and len(task.classes) > 2:
            raise CannotFit("a `threshold` needs two classes")
        members = []
        for member in model.members:
            if found := self._found.get((member.positive, member.part)):
                rows, score = map(np.concatenate, zip(*found, strict=True))
                held_out = (score, (task.y[rows] == member.positive).astype(np.int64), task.groups[rows])
                cut = threshold_for(*held_out, **dict(threshold)) if threshold else None
                member = replace(
                    member, calibration=Calibration.fit(*held_out).shifted(-excess_log_odds), threshold=cut
                )
                if member.class_share is not None and (scale := member.score_scale):
                    offset = midpoint_offset(member.class_share, class_gap(*held_out[:2]))
                    member = replace(member, boundary=scale.mean + scale.spread * offset)
            elif threshold:
                raise CannotFit("too few training samples to place the `threshold`")
            members.append(member)
        return replace(model, members=tuple(members))
