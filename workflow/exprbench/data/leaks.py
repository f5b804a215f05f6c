"""Keep facts about the samples out of the features, where they would give the class away."""

import numpy as np
import pandas as pd

from exprbench.data.cells import folded
from exprbench.data.orientation import EDGE
from exprbench.data.study import Study
from exprbench.errors import InputError

# With fewer samples, a gene with a read or two can follow the classes by chance.
_ENOUGH_SAMPLES = 12
_ENOUGH_PER_CLASS = 4


def remove_copied_fields(study: Study, fields: pd.DataFrame) -> None:
    """Remove a field that the matrix holds as well as the sample table.

    A gene that only shares a field's name, such as ESR1 beside its staining, stays.
    """
    by_name = {folded(name): at for at, name in enumerate(fields.columns)}
    copied = study.features.index.str.lower().isin(by_name)
    for at in np.flatnonzero(copied & study.features["symbol"].notna()):
        field = pd.to_numeric(fields.iloc[:, by_name[folded(study.features.index[at])]], errors="coerce")
        copied[at] = np.allclose(field, study.values[:, at], equal_nan=True)
    if copied.any():
        study.record.remove("feature", study.features.index[copied], "also a field of the sample table")
        study.values, study.features = study.values[:, ~copied], study.features[~copied]


def refuse_coded_label(study: Study) -> None:
    """Stop if a row near either end of the matrix is no gene, and just numbers the classes."""
    labels = study.samples["label"]
    sizes = labels.value_counts()
    if len(sizes) < 2 or sizes.sum() < _ENOUGH_SAMPLES or sizes.min() < _ENOUGH_PER_CLASS:
        return
    suspect = study.features["symbol"].isna().to_numpy().copy()
    suspect[EDGE:-EDGE] = False
    by_class = pd.DataFrame(study.values[:, suspect]).groupby(labels.to_numpy())
    coded = (by_class.min() == by_class.max()).all() & (by_class.min().nunique() == len(sizes))
    if coded.any():
        name = study.features.index[suspect][coded][0]
        raise InputError(
            f"the feature '{name}' has one value for each class, so it is the label and no measurement. "
            f"Take it out with `expression: {{path: ..., fields: [{name}]}}`."
        )
