"""The step that pools the sources with a training set, so that any method can learn from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from exprbench.methods.source import Source
from exprbench.model.training_set import TrainingSet
from exprbench.model.transform import rescaled
from exprbench.stats.combat import Adjustment, combat
from exprbench.stats.scaling import spread


def merge(training: TrainingSet, how: str, sources: Sequence[Source]) -> TrainingSet:
    """Remove each study's effect by "combat" or "zscore". Every source must measure the training genes."""
    frames = (source.log_values for source in sources)
    others = [frame.to_numpy()[:, frame.columns.get_indexer(training.features)] for frame in frames]
    studies = [training.values, *others]
    if how == "combat":
        own, *theirs = combat(studies)
    else:
        own, *theirs = (Adjustment(study.mean(axis=0), spread(study)) for study in studies)
    training = training.rescaled(*own)
    groups = [training.groups]
    for source in sources:
        patients = np.arange(len(source.expression)) if source.groups is None else source.groups
        groups.append(groups[-1].max() + 1 + np.unique(patients, return_inverse=True)[1])
    adjusted = (rescaled(study, *adjustment) for study, adjustment in zip(others, theirs, strict=True))
    return replace(
        training,
        values=np.vstack([training.values, *adjusted]),
        y=np.concatenate([training.y, *(np.asarray(source.labels) for source in sources)]),
        groups=np.concatenate(groups),
    )
