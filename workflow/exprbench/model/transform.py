"""What the steps before an estimator do to a sample, reduced to one selection and one rescaling."""

from dataclasses import dataclass

import numpy as np

from exprbench.arrays import Floats, Ints


@dataclass(frozen=True)
class Transform:
    """Take `columns`, subtract `centre` and divide by `scale`. A scale of 0 marks a constant gene."""

    columns: Ints
    centre: Floats
    scale: Floats

    def apply(self, values: Floats) -> Floats:
        """A gap, which only a covariate can have, becomes 0."""
        return np.nan_to_num(rescaled(values.take(self.columns, axis=1), self.centre, self.scale), copy=False)

    def then_select(self, columns: Ints) -> "Transform":
        return Transform(self.columns[columns], self.centre[columns], self.scale[columns])

    def then_rescale(self, centre: Floats, scale: Floats) -> "Transform":
        return Transform(self.columns, self.centre + centre * self.scale, self.scale * scale)


def rescaled(values: Floats, centre: Floats, scale: Floats) -> Floats:
    """Return (values - centre) / scale, and 0 for a constant gene."""
    result, constant = values - centre, scale == 0
    result /= np.where(constant, 1, scale)
    result[:, constant] = 0
    return result
