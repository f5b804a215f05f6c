"""Benchmark one method on one dataset: cross-validate it, time it, and describe its model."""

import logging
from collections import Counter
from collections.abc import Sequence
from time import process_time

import numpy as np

from exprbench.errors import CannotFit
from exprbench.evaluation.crossvalidate import cross_validate, fit_seed
from exprbench.evaluation.fitting import Fit, fit_variant
from exprbench.evaluation.refit import describe_fit
from exprbench.evaluation.result import Result
from exprbench.evaluation.splits import Split
from exprbench.evaluation.task import Task
from exprbench.methods.variant import Variant

_log = logging.getLogger(__name__)
_FEW_FEATURES = 500


class _Tally:
    """Counts what the folds' models use, and the time that counting takes."""

    def __init__(self) -> None:
        self.chosen: Counter[str] = Counter()
        self.sizes: list[tuple[int, int]] = []
        self.seconds = 0.0

    def __call__(self, split: Split, fits: list[Fit]) -> None:
        start = process_time()
        for fit in fits:
            model = fit.estimator.describe()
            self.sizes.append((len(model.features), len(model.rules)))
            self.chosen.update(model.features)
        _log.info("Fitted repeat %d, fold %d", split.repeat, split.fold)
        self.seconds += process_time() - start

    def frequency(self, n_columns: int) -> dict[str, float]:
        """Return each feature's share of the fits, or nothing if the method keeps nearly all."""
        if np.mean(self.sizes, axis=0)[0] > max(0.9 * n_columns, _FEW_FEATURES):
            return {}
        ranked = sorted(self.chosen.items(), key=lambda item: (-item[1], item[0]))
        return {feature: count / len(self.sizes) for feature, count in ranked}


def benchmark(dataset: str, variant: Variant, task: Task, splits: Sequence[Split], seed: int) -> Result:
    """Return the method's result, or the reason why it cannot have one."""
    tally = _Tally()
    try:
        # The readable model comes first, so that loading compiled code stays out of the timing.
        fits = fit_variant(variant, task, np.arange(len(task.y)), fit_seed(seed))
        fits[0].assess(task.X.to_numpy()[:2])
        models = [describe_fit(fit, task) for fit in fits]
        del fits
        start = process_time()
        predictions = cross_validate(variant, task, splits, seed, on_fit=tally)
    except CannotFit as reason:
        _log.info("No figure: %s", reason)
        return Result(dataset, variant.id, status=str(reason))
    n_features, n_rules = np.mean(tally.sizes, axis=0).tolist()
    return Result(
        dataset,
        variant.id,
        predictions=predictions,
        cpu_seconds=process_time() - start - tally.seconds,
        n_features=n_features,
        n_rules=n_rules,
        frequency=tally.frequency(task.X.shape[1]),
        models=models,
    )
