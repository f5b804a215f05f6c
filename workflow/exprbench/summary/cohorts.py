"""The tables of tests on other cohorts, and the verdict's answer from them."""

from collections.abc import Iterator, Sequence
from itertools import chain

from exprbench.analyses.other_cohort import CohortResult
from exprbench.summary.tables import Tables

Results = Sequence[Sequence[CohortResult]]


def add_cohorts(tables: Tables, applied: Results, cross_study: Results) -> None:
    tables.add("cross_study", *(result.summary for result in chain(*cross_study)))
    tables.add("applied", *(result.scores for result in chain(*applied)))
    tables.add("applied_summary", *(result.summary for result in chain(*applied)))
    tables.add("applied_comparisons")
    tables.add("applied_roc")


def answer(tables: Tables) -> Iterator[str]:
    for row in tables["applied_summary"].dropna(subset="auc").itertuples():
        yield f"From {row.train} to {row.dataset}, {row.method} has an AUC of {row.auc:.2f}."
