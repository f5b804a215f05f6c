"""Make a trained model stand alone: with its frozen normalisation, and nothing else of the data."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from exprbench.data.dataset import Dataset
from exprbench.model.alignment import TrainingProfile
from exprbench.model.describe import describe
from exprbench.model.model import Model
from exprbench.model.task import Task
from exprbench.model.variant import Variant


def lock(
    model: Model, variant: Variant, task: Task, dataset: Dataset, provenance: Mapping[str, Any]
) -> Model:
    """Keep only the features that the model uses. `task` is what it was trained on."""
    symbols = dataset.features["symbol"].dropna().to_dict() if variant.entry.level == "probes" else {}
    about = {
        "method": variant.id,
        "title": variant.entry.title,
        "params": variant.params,
        "threshold": variant.threshold and variant.threshold.model_dump(exclude_none=True),
        "dataset": dataset.name,
        "class_counts": dict(zip(task.classes, np.bincount(task.y).tolist(), strict=True)),
        "sources": sorted({source.name for sources in task.sources.values() for source in sources}),
        "holds_samples": model.holds_samples,
        "versions": provenance.get("versions", {}),
        "code": provenance.get("code", ""),
        # Folders and addresses may be private, and the file gets passed around.
        "inputs": {
            re.split(r"[/\\]", path)[-1]: sha256 for path, sha256 in provenance.get("inputs", {}).items()
        },
        "description": describe(model, task, symbols),
    }
    used = np.unique(np.concatenate([member.transform.columns for member in model.members]))
    members = tuple(
        replace(
            member,
            transform=replace(member.transform, columns=np.searchsorted(used, member.transform.columns)),
            describe=None,
        )
        for member in model.members
    )
    locked = Model(model.classes, model.features[used], members, about=about)
    if not len(used):
        return locked
    return replace(
        locked,
        normalisation=dataset.normalisation.restricted_to(locked.features, variant.entry.level),
        profile=TrainingProfile.of(task.X.to_numpy()[:, used]),
    )
