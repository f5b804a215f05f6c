"""Set each published figure beside its rerun under the published protocol, and its honest rerun."""

from functools import cached_property
from typing import Any

import pandas as pd

from exprbench.config.methods import AS_PUBLISHED
from exprbench.config.published import KDVS_METRICS, Claim
from exprbench.discovery.collected import read_result
from exprbench.evaluation.result import OK
from exprbench.report.run import Run

NOT_POSSIBLE, NOT_RUN, NO_DATA = "not possible", "not run", "no data"
COLUMNS = [
    *("dataset", "train", "method", "baseline", "metric"),
    *("published", "rerun_published", "rerun_honest", "optimistic", "note"),
]
Figure = float | str  # a number, or why there is none


def _first(rows: pd.DataFrame, column: str) -> Figure:
    if rows.empty:
        return NOT_RUN
    row = rows.iloc[0]
    if row.get("status", OK) != OK:
        return row["status"]
    return NOT_RUN if pd.isna(row[column]) else float(row[column])


def _where(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    return table[(table[list(wanted)].to_numpy() == list(wanted.values())).all(axis=1)]


class _Reruns:
    def __init__(self, run: Run) -> None:
        self.run, self.experiment = run, run.experiment

    @cached_property
    def _cross_validated(self) -> pd.DataFrame:
        """auc.tsv, with the mean of the folds' Hanley-McNeil errors."""
        errors = self.run.table("fold_auc").groupby(["dataset", "method"])["se_hanley_mcneil"].mean()
        return self.run.table("auc").join(errors, on=["dataset", "method"])

    def _variant(self, claim: Claim, method: str, protocol: str) -> str | None:
        """Return the id that stands for a method under a protocol. One without a twin is as published."""
        for name in (method + AS_PUBLISHED, method) if protocol == "published" else (method,):
            if claim.train:
                ran = (claim.train, claim.dataset, name) in self.experiment.applied
            else:
                ran = (claim.dataset, name) in self.experiment.runs
            if ran and (protocol == "published" or self.experiment.methods[name].protocol == "honest"):
                return name
        return None

    def _of_kdvs(self, claim: Claim, route: str, protocol: str) -> Figure:
        """Read the first row, which is for the smallest mu. Only the counts exist under both protocols."""
        if "kdvs" not in self.run.config["analyses"] or claim.dataset not in self.experiment.targets:
            return NOT_RUN
        folder, metric = self.run.folder / "kdvs" / claim.dataset, claim.metric
        if route != "enrichment" and metric in ("terms", "genes"):
            rows = _where(read_result(folder, "summary"), domain=route, protocol=protocol)
            return _first(rows, "significant" if metric == "terms" else "genes")
        if protocol != self.run.config["protocol"]:
            return NOT_RUN
        if metric.endswith("_coverage"):
            place = {"method": route} if route == "enrichment" else {"domain": route}
            unit = "terms" if metric == "term_coverage" else "genes"
            return _first(_where(read_result(folder, "coverage"), unit=unit, **place), "coverage")
        rows = read_result(folder, "comparator")
        rows = rows.assign(terms=rows["enriched"].sum(), signature_error=rows["error"])
        return _first(rows, metric) if route == "enrichment" else NOT_RUN

    def _of_method(self, claim: Claim, method: str, protocol: str) -> Figure:
        if claim.metric in KDVS_METRICS:
            return self._of_kdvs(claim, method, protocol)
        name = self._variant(claim, method, protocol)
        if name is None:
            return NOT_RUN
        table = (
            _where(self.run.table("applied_summary"), train=claim.train)
            if claim.train
            else self._cross_validated
        )
        return _first(_where(table, dataset=claim.dataset, method=name), claim.metric)

    def _figure(self, claim: Claim, protocol: str) -> Figure:
        if claim.metric == "p":
            pair = [self._variant(claim, method, protocol) for method in (claim.method, claim.baseline)]
            tests = _where(self.run.table("within_dataset"), dataset=claim.dataset)
            return _first(tests[tests["method_a"].isin(pair) & tests["method_b"].isin(pair)], "p")
        figure = self._of_method(claim, claim.method, protocol)
        if not claim.baseline or isinstance(figure, str):
            return figure
        baseline = self._of_method(claim, claim.baseline, protocol)
        if isinstance(baseline, str):
            return baseline
        return 100 * (figure / baseline - 1) if baseline else "the baseline is zero"

    def row(self, claim: Claim) -> dict[str, Any]:
        stand_ins, datasets = self.run.config["stand_ins"], self.experiment.datasets
        replaced = [
            f"{stand_ins[name]} stands in for {name}"
            for name in (claim.dataset, claim.train)
            if name in stand_ins
        ]
        claim = claim._replace(
            dataset=stand_ins.get(claim.dataset, claim.dataset),
            train=stand_ins.get(claim.train, claim.train),
            note="; ".join(filter(None, [*replaced, claim.note])),
        )
        used = list(filter(None, (claim.dataset, claim.train)))
        if not all(name in datasets for name in used):
            return claim._asdict() | {
                "rerun_published": NO_DATA,
                "rerun_honest": NO_DATA,
                "optimistic": False,
            }
        prefiltered = any(datasets[name]["prefiltered"] for name in used)
        as_published, honest = (self._figure(claim, protocol) for protocol in ("published", "honest"))
        leaks = claim.metric in KDVS_METRICS or any(
            self._variant(claim, method, "published") != self._variant(claim, method, "honest")
            for method in filter(None, (claim.method, claim.baseline))
        )
        return claim._asdict() | {
            "rerun_published": as_published,
            "rerun_honest": NOT_POSSIBLE if prefiltered else honest,
            "optimistic": (prefiltered or leaks) and not isinstance(as_published, str),
        }


def compare_with_published(run: Run) -> pd.DataFrame:
    """Return a row for each of the experiment's claims. `optimistic` is about `rerun_published`."""
    return pd.DataFrame(map(_Reruns(run).row, run.experiment.claims), columns=COLUMNS, dtype=object)


def transfer_counts(run: Run) -> pd.DataFrame:
    """Count the parts of a method, such as its sources or modules, that beat a baseline or fall below it."""
    areas = run.table("fold_auc").groupby(["dataset", "method", "part"])["auc"].mean()
    overall, rows = run.fitted.set_index(["dataset", "method"])["auc"].to_dict(), []
    for method, baseline in run.config["transfer_counts"]:
        for dataset in run.targets:
            if (dataset, method) in overall and (dataset, baseline) in overall:
                gains = (areas.loc[dataset, method] - overall[dataset, baseline]).round(9)
                counts = (gains > 0).sum(), (gains == 0).sum(), (gains < 0).sum()
                rows.append((dataset, method, baseline, *counts, gains.mean(), gains.idxmax(), gains.max()))
    columns = "dataset method baseline positive equal negative mean_gain best_part best_gain"
    return pd.DataFrame(rows, columns=columns.split())
