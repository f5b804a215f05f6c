"""Print the mean AUC of the transfer methods with parts left out, and with wrongly labelled sources.

Run the workflow on config/benchmarks/transfer.yaml first: this reuses its datasets and folds.

    python scripts/dev/transfer_ablation.py results/transfer
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from exprbench.evaluation.inputs import load_task

from exprbench.arrays import Floats
from exprbench.config.experiment import Experiment
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.design import read_splits
from exprbench.evaluation.metrics import mean_auc
from exprbench.methods.source import Source
from exprbench.methods.transfer.borrowing import Loan
from exprbench.methods.transfer.full import TransferClassifier
from exprbench.methods.transfer.ridge import Study
from exprbench.methods.transfer.small import SmallTransferClassifier
from exprbench.paths import ROOT

Alteration = Callable[[Sequence[Source], np.random.Generator], Sequence[Source]]


class Full(TransferClassifier):
    def _threshold(self, *_: Any) -> float:
        return 0.0  # an AUC does not depend on it, and it takes most of the time


class Small(SmallTransferClassifier, Full):
    pass


class WithoutSignature(Full):
    def _blend(self, target: Study, signature: Floats, loan: Loan, broad: Floats) -> Floats:
        return super()._blend(target, 0 * signature, loan, broad)


class WithoutBorrowed(Full):
    def _blend(self, target: Study, signature: Floats, loan: Loan, broad: Floats) -> Floats:
        return super()._blend(target, signature, loan._replace(weights=0 * loan.weights), broad)


class WithoutBroad(Full):
    def _blend(self, target: Study, signature: Floats, loan: Loan, broad: Floats) -> Floats:
        return super()._blend(target, signature, loan, 0 * broad)


SOURCES: dict[str, Alteration] = {
    "real": lambda sources, _: sources,
    "none": lambda sources, _: [],
    "shuffled": lambda sources, rng: [
        replace(s, labels=rng.permutation(np.asarray(s.labels))) for s in sources
    ],
    "reversed": lambda sources, _: [replace(s, labels=1 - np.asarray(s.labels)) for s in sources],
}
CASES = [(model, sources) for sources in SOURCES for model in (Full, Small)] + [
    (model, "real") for model in (WithoutSignature, WithoutBorrowed, WithoutBroad)
]


def ablate(experiment: Experiment, results: Path, target: str) -> list[dict[str, Any]]:
    """Return an AUC for each case, number of labels and repeat. Each repeat shuffles the sources anew."""
    method, seed = experiment.methods["transfer"], experiment.config["cv"]["seed"]
    files: dict[str, Any] = {
        "dataset": results / "datasets" / target / "normalised",
        "samples": results / "folds" / target / "samples.tsv",
        "sources": [results / "datasets" / name / "normalised" for name in experiment.sources(target)],
        "shared": results / "tables" / "shared_samples.tsv",
    }
    task = load_task(method, files)
    splits = read_splits(results / "folds" / target / "folds.tsv", task.X.index)
    rows = []
    for repeat in sorted({split.repeat for split in splits}):
        folds = [split for split in splits if split.repeat == repeat]
        rng = np.random.default_rng([seed, repeat, *target.encode()])
        altered = {
            name: alter(task.side_inputs[1].get("sources", []), rng) for name, alter in SOURCES.items()
        }
        for model, sources in CASES:
            entry = replace(method.entry, estimator=f"{__name__}.{model.__name__}")
            given = replace(task, side_inputs={1: {"sources": altered[sources]}})
            for labels, per_class in (("all labels", None), ("5 per class", 5)):
                variant = replace(method, entry=entry, train_per_class=per_class)
                area = mean_auc(cross_validate(variant, given, folds, seed), variant.protocol)
                rows.append({"model": model.__name__, "sources": sources, "labels": labels, "auc": area})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--config", type=Path, default=ROOT / "config/benchmarks/transfer.yaml")
    arguments = parser.parse_args()
    experiment = Experiment(yaml.safe_load(arguments.config.read_text(encoding="utf-8")))
    rows = [row for target in experiment.targets for row in ablate(experiment, arguments.results, target)]
    table = pd.DataFrame(rows).pivot_table("auc", ["model", "sources"], "labels", sort=False)
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
