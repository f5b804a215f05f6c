"""Another study that a transfer method may learn from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from exprbench.arrays import Ints


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A labelled study: samples by gene symbols, and class labels spelt as in the target's `y`.

    Sources never change, so clones of an estimator share them, and what a method derives
    from a source alone can be kept between folds in a `WeakKeyDictionary`.
    """

    name: str
    expression: pd.DataFrame
    labels: ArrayLike

    def codes(self, classes: NDArray[Any]) -> Ints:
        """Return each sample's position in the target's sorted `classes`."""
        labels = np.asarray(self.labels)
        if set(labels.tolist()) != set(classes.tolist()) or len(labels) != len(self.expression):
            raise ValueError(f"Source {self.name} needs one label per sample, using the classes {classes}.")
        return np.searchsorted(classes, labels)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Source":
        return self

    def __repr__(self) -> str:
        return f"Source({self.name!r})"
