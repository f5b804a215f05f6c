"""Make a loaded study ready for benchmarks: normalise it, and find the samples that belong together."""

from dataclasses import replace

import pandas as pd

from exprbench.config.dataset import NONE, DatasetSettings
from exprbench.data.dataset import Dataset
from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.evaluation.replicates import find_replicates


def normalise_and_group(study: Study, settings: DatasetSettings) -> Dataset:
    """Unless the config names the `group`, look for repeated patients. The record says what was found."""
    dataset, fields, n_unnamed = normalise(study, None, settings), list[str](), 0
    if settings.group is None:
        groups, fields, n_unnamed = find_replicates(dataset.genes, dataset.fields, dataset.samples["label"])
        dataset = replace(dataset, samples=dataset.samples.assign(group=pd.Series(groups, dtype="str")))
    elif settings.group != NONE:
        fields = [settings.group]
    dataset.record["grouping"] = {"found": settings.group is None, "fields": fields, "n_unnamed": n_unnamed}
    return dataset
