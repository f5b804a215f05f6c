"""Where a fixed list of genes falls among random lists of its size (Venet, Dumont and Detours 2011)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from exprbench.errors import CannotFit
from exprbench.evaluation.crossvalidate import cross_validate
from exprbench.evaluation.metrics import mean_auc
from exprbench.evaluation.tasks import Run
from exprbench.model.task import Task
from exprbench.model.train import train

_LONGEST_LIST = 200


def compare_with_random_lists(run: Run, n_lists: int, seed: int) -> pd.DataFrame:
    """Return one row, with the listed genes that are not measured. All lists meet one repeat's folds."""
    variant = replace(run.variant, covariates=False).for_ranking()
    run = replace(run, variant=variant)
    splits = [split for split in run.design.splits if split.repeat == run.design.splits[-1].repeat]
    try:
        task, unmeasured = run.task(), run.listed_features()[1]
        if variant.entry.fixed_genes:
            (member, *_) = train(variant, task, np.arange(len(task.y)), seed).members
            assert member.describe is not None
            task = replace(task, X=task.X.iloc[:, member.transform.columns])
            unmeasured += member.describe().unmeasured

        def area(task: Task) -> float:
            return mean_auc(cross_validate(variant, task, splits, seed), variant.protocol)

        row = run.key | {"n_genes": task.X.shape[1], "n_unmeasured": len(unmeasured), "n_random": 0}
        row |= {"unmeasured": "; ".join(unmeasured), "auc": (own := area(task))}
        values = run.values_of(run.dataset).sort_index(axis=1).loc[task.X.index].to_numpy()
        # Sources and gene sets know genes by name, so other genes could not stand in for these.
        if (
            not n_lists
            or len(task.X.columns) > min(_LONGEST_LIST, values.shape[1] / 2)
            or variant.entry.uses
            or variant.uses_sources
        ):
            return pd.DataFrame([row])
        rng = np.random.default_rng(seed)
        drawn = (
            values[:, rng.choice(values.shape[1], task.X.shape[1], replace=False)] for _ in range(n_lists)
        )
        areas = np.array(
            [area(replace(task, X=pd.DataFrame(each, task.X.index, task.X.columns))) for each in drawn]
        )
    except CannotFit:
        return pd.DataFrame()  # its benchmark gives the reason
    low, median, high = np.quantile(areas, [0.025, 0.5, 0.975])
    row |= {"n_random": n_lists, "random_median": median, "random_low": low, "random_high": high}
    return pd.DataFrame([row | {"p_random": (1 + (areas >= own - 1e-12).sum()) / (1 + n_lists)}])
