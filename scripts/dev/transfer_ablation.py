"""Print the transfer methods' AUC in each family, with real, no, shuffled and reversed sources.

python scripts/dev/transfer_ablation.py CONFIG...
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from exprbench.data.load import load_dataset
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.design import draw_design
from exprbench.evaluation.grouping import normalise_and_group
from exprbench.evaluation.metrics import mean_auc
from exprbench.evaluation.sources import match_family
from exprbench.evaluation.tasks import Run
from exprbench.methods.source import Source
from exprbench.methods.transfer.full import TransferClassifier
from exprbench.methods.transfer.small import SmallTransferClassifier
from exprbench.plan.load import load_experiment

Alteration = Callable[[Sequence[Source], np.random.Generator], Sequence[Source]]


SOURCES: dict[str, Alteration] = {
    "real": lambda sources, _: sources,
    "none": lambda sources, _: [],
    "shuffled": lambda sources, rng: [
        replace(s, labels=rng.permutation(np.asarray(s.labels))) for s in sources
    ],
    "reversed": lambda sources, _: [replace(s, labels=1 - np.asarray(s.labels)) for s in sources],
}


def ablate(run: Run, seed: int) -> Iterator[dict[str, Any]]:
    """Yield an AUC for each case, number of labels and repeat. Each repeat shuffles the sources anew."""
    task = run.task()
    for repeat in sorted({split.repeat for split in run.design.splits}):
        folds = [split for split in run.design.splits if split.repeat == repeat]
        rng = np.random.default_rng([seed, repeat, *run.dataset.name.encode()])
        altered = {name: alter(task.sources[1], rng) for name, alter in SOURCES.items()}
        for model, sources in product((TransferClassifier, SmallTransferClassifier), SOURCES):
            given = replace(task, prepared={1: {"sources": altered[sources]}})
            for labels, per_class in (("all labels", None), ("5 per class", 5)):
                variant = replace(run.variant, template=model(), train_per_class=per_class)
                area = mean_auc(cross_validate(variant, given, folds, seed), variant.protocol)
                yield {"model": model.__name__, "sources": sources, "labels": labels, "auc": area}


def main() -> None:
    experiment, rows = load_experiment(None, [Path(file) for file in sys.argv[1:]]), []
    for family, names in experiment.families.items():
        blocks = {name: experiment.datasets[name] for name in names}
        datasets = [normalise_and_group(load_dataset(name, block), block) for name, block in blocks.items()]
        shared, cv = match_family(family, datasets), experiment.config.cv
        for target in datasets:
            others = [other for other in datasets if other is not target]
            run = Run(experiment.methods["transfer"], target, draw_design(target, cv), others, shared)
            rows += [{"family": family, **row} for row in ablate(run, cv.seed)]
    table = pd.DataFrame(rows).pivot_table("auc", ["labels", "model", "sources"], "family", sort=False)
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
