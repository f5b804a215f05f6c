"""Who leads on some datasets, and whom it beats. Optimistic figures play no part."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from exprbench.analyses.shuffled_labels import permutation_table
from exprbench.evaluation.comparisons import across_datasets, benjamini_hochberg, summarise
from exprbench.evaluation.result import OK
from exprbench.report.run import ALPHA, Run

# The two-sided signed-rank p of n units is at least 2 / 2**n.
FEWEST_UNITS = 6


@dataclass(frozen=True)
class Standing:
    """The honest figures of some datasets."""

    datasets: list[str]
    ranked: pd.DataFrame  # by method, best first: summary.tsv's columns, `p_shuffled` and `beats_chance`
    unranked: list[str]  # methods that lack a figure on some of the datasets

    @property
    def leader(self) -> str | None:
        return next(iter(self.ranked.index[self.ranked["beats_chance"]]), None)

    @property
    def measure(self) -> str:
        return "mean AUC" if len(self.datasets) > 1 else "AUC"

    @property
    def failed_shuffles(self) -> bool:
        """Whether the shuffled labels alone stand between these figures and a leader."""
        return self.leader is None and bool((self.ranked["p_chance_adjusted"] <= ALPHA).any())


def _against_shuffles(run: Run, figures: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """Set each mean AUC against the best method's mean in each shuffle."""
    nulls = run.table("shuffled_aucs").merge(figures[["dataset", "method", "unit"]])
    by_unit = nulls.groupby(["method", "shuffle", "unit"])["auc"].mean()
    means = by_unit.groupby(["method", "shuffle"]).mean().reset_index().assign(dataset="")
    observed = summary.reset_index().assign(dataset="", auc=lambda table: table["mean_auc"], status=OK)
    return permutation_table(means, observed).set_index("method").reindex(summary.index)


def standing(run: Run, datasets: Collection[str]) -> Standing | None:
    """Rank the methods that have a figure wherever the most widely run one has, since means over
    different datasets cannot be compared. Return None if there is no honest figure.
    """
    figures = run.honest[run.honest["dataset"].isin(datasets)]
    if figures.empty:
        return None
    covered = figures.groupby("method", sort=False)["dataset"].agg(frozenset)
    widest = max(covered, key=len)
    complete = [method for method, names in covered.items() if names == widest]
    figures = figures[figures["method"].isin(complete)]
    ranked = summarise(figures).set_index("method")
    n_tried = run.fitted.loc[run.fitted["dataset"].isin(datasets), "method"].nunique()
    ranked["p_chance_adjusted"] = (ranked["p_chance"] * n_tried).clip(upper=1)
    ranked["beats_chance"] = (ranked["p_chance_adjusted"] <= ALPHA) & (ranked["mean_auc"] > 0.5)
    ranked["p_shuffled"] = float("nan")
    if "shuffled_labels" in run.config["analyses"]:
        tests = _against_shuffles(run, figures, ranked)
        ranked["p_shuffled"] = tests["p_against_best"].astype(float)
        # Under 19 shuffles cannot give 0.05, so then no shuffle may do as well.
        limit = (1 / (tests["shuffles"].astype(float) + 1)).clip(lower=ALPHA)
        ranked["beats_chance"] &= ~(ranked["p_shuffled"] > limit + 1e-12)
    unranked = [method for method in covered.index if method not in complete]
    return Standing([name for name in run.targets if name in widest], ranked, unranked)


def both_ways(tests: pd.DataFrame) -> pd.DataFrame:
    """Return each pair of significance.tsv or within_dataset.tsv from both sides."""
    swaps = {"method_a": "method_b", "wins": "losses", "ci_low": "ci_high"}
    turned = tests.rename(columns=swaps | {new: old for old, new in swaps.items()})
    signed = turned.columns.intersection(
        ["mean_difference", "rank_biserial", "difference", "ci_low", "ci_high"]
    )
    turned[signed] = 0 - turned[signed]
    return pd.concat([tests, turned], ignore_index=True)


def wins(tests: pd.DataFrame) -> pd.DataFrame:
    """Return the tests in which `method_a` is significantly better."""
    direction = tests["rank_biserial" if "rank_biserial" in tests else "difference"]
    return tests[(tests["p_bh"] <= ALPHA) & (direction > 0)]


def honest_tests(run: Run) -> pd.DataFrame:
    """Return the tests across datasets from both sides.

    They are redone without any optimistic figures, whose small p-values would soften the others' adjustment.
    """
    tests = run.table("significance")
    if tests["optimistic"].any():
        tests = across_datasets(run.honest, run.experiment.comparisons)
    return both_ways(tests[tests["n"] > 0])


def honest_tests_within(run: Run) -> pd.DataFrame:
    """As `honest_tests`, within each dataset."""
    tests = run.table("within_dataset")
    tests = tests[~tests["optimistic"]]
    return both_ways(tests.assign(p_bh=tests.groupby("dataset")["p"].transform(benjamini_hochberg)))
