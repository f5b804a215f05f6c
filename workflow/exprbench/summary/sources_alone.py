"""How well a family's studies rank a cohort without its labels."""

from collections.abc import Iterator, Sequence
from typing import Any

from exprbench.analyses.sources_alone import Ranked
from exprbench.errors import OK
from exprbench.evaluation.metrics import fold_aucs
from exprbench.evaluation.uncertainty import auc_estimate, mean_group_size
from exprbench.summary.tables import Tables
from exprbench.tables import where


def _figures(ranked: Ranked) -> dict[str, Any]:
    if ranked.scores.empty or ranked.scores["label"].nunique() < 2:
        return {}
    rows = ranked.scores.dropna(subset="label").assign(repeat=1, fold=1, n_train=0).set_index("sample")
    return auc_estimate(fold_aucs(rows), "kfold", mean_group_size(rows["label"], rows["group"]))


def add_sources_alone(tables: Tables, results: Sequence[Ranked]) -> None:
    """Add the AUCs, and the scores of the cohorts under `apply`."""
    tables.add_rows("leave_one_study_out", (each.facts | _figures(each) for each in results))
    asked = tables.experiment.ranked_cohorts
    scores = [each.scores for each in results if (each.facts["dataset"], each.facts["family"]) in asked]
    tables.add("applied", tables["applied"], *scores)


def answer(tables: Tables) -> Iterator[str]:
    experiment, table = tables.experiment, tables["leave_one_study_out"]
    for cohort, family in experiment.ranked_cohorts:
        [row] = where(table, family=family, dataset=cohort).itertuples()
        if row.status != OK:
            yield f"{cohort} could not be ranked by {family}: {row.status}."
        else:
            positive = where(tables["applied"], train=family, dataset=cohort)["positive"].iloc[0]
            yield (
                f"The family {family} ranked the samples of {cohort}: "
                f"in tables/applied.tsv, a higher score means {positive}."
            )
    for family, rows in table[~table["optimistic"]].dropna(subset="auc").groupby("family", sort=False):
        span = " to ".join(dict.fromkeys(f"{area:.2f}" for area in rows["auc"].agg(["min", "max"])))
        mean = rows["auc"].mean()
        yield f"In {family}, a study that was ranked by the others had an AUC of {span} (mean {mean:.2f})."
