"""How long each patient was followed, where the classes are an outcome at a horizon."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from exprbench.arrays import Bools, Floats, Ints
from exprbench.stats.survival import risk_by


@dataclass(frozen=True)
class FollowUp:
    """Of a task's labelled samples, and then its unlabelled ones. `time` is NaN where unknown."""

    horizon: float
    time: Floats
    event: Bools

    def excess_log_odds(self, held_out: Ints) -> float:
        """Return how far the labelled patients overstate the risk, as the censored ones have no label."""
        known = np.setdiff1d(np.flatnonzero(np.isfinite(self.time)), held_out)
        time, event = self.time[known], self.event[known]
        early = event & (time <= self.horizon)
        risk = risk_by(self.horizon, time, event)
        return (
            float(logit(early.sum() / (early | (time >= self.horizon)).sum()) - logit(risk))
            if 0 < risk < 1
            else 0.0
        )
