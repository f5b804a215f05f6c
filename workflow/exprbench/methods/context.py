"""What a method may know before it sees a sample of the target."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from exprbench.errors import CannotFit
from exprbench.methods.source import Source
from exprbench.ontology.library import GeneSetLibrary

NO_SOURCE = "no source: no other labelled dataset is in its family"


@dataclass(frozen=True, eq=False)
class Context:
    """The argument of `Classifier.prepare`."""

    sources: Sequence[Source]
    features: pd.DataFrame  # indexed by the columns of X, with a `symbol` column
    library: GeneSetLibrary | None = None  # None stands for the bundled GO

    def required_sources(self) -> list[Source]:
        """Return the sources, for a method that does not apply without any."""
        if not self.sources:
            raise CannotFit(NO_SOURCE)
        return list(self.sources)
