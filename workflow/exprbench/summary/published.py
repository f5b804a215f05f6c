"""Set each published number beside its rerun under the published protocol, and its honest rerun."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from exprbench.config.published import KDVS_METRICS, Claim
from exprbench.errors import OK
from exprbench.model.variant import AS_PUBLISHED
from exprbench.summary.tables import Tables
from exprbench.tables import where

NOT_POSSIBLE, NOT_RUN, NO_DATA = "not possible", "not run", "no data"
Discovery = Mapping[str, Mapping[str, pd.DataFrame]]  # KDVS's tables, by dataset and name
Rerun = float | str  # a number, or why there is none


def _first(rows: pd.DataFrame, column: str) -> Rerun:
    if rows.empty:
        return NOT_RUN
    row = rows.iloc[0]
    if row.get("status", OK) != OK:
        return row["status"]
    return NOT_RUN if pd.isna(row[column]) else float(row[column])


class _Reruns:
    def __init__(self, tables: Tables, discovery: Discovery) -> None:
        self.tables, self.discovery, self.experiment = tables, discovery, tables.experiment

    @cached_property
    def _cross_validated(self) -> pd.DataFrame:
        """auc.tsv, with the mean of the folds' Hanley-McNeil errors."""
        errors = self.tables["fold_auc"].groupby(["dataset", "method"])["se_hanley_mcneil"].mean()
        return self.tables["auc"].join(errors, on=["dataset", "method"])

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

    def _of_kdvs(self, claim: Claim, route: str, protocol: str) -> Rerun:
        """Read the first row, which is for the smallest mu. Only the counts exist under both protocols."""
        if claim.dataset not in self.discovery:
            return NOT_RUN
        found, metric = self.discovery[claim.dataset], claim.metric
        if route != "enrichment" and metric in ("terms", "genes"):
            rows = where(found["summary"], domain=route, protocol=protocol)
            return _first(rows, "significant" if metric == "terms" else "genes")
        if protocol != self.experiment.config.protocol:
            return NOT_RUN
        if metric.endswith("_coverage"):
            place = {"method": route} if route == "enrichment" else {"domain": route}
            unit = "terms" if metric == "term_coverage" else "genes"
            return _first(where(found["coverage"], unit=unit, **place), "coverage")
        rows = found["comparator"]
        rows = rows.assign(terms=rows["enriched"].sum(), signature_error=rows["error"])
        return _first(rows, metric) if route == "enrichment" else NOT_RUN

    def _of_method(self, claim: Claim, method: str, protocol: str) -> Rerun:
        if claim.metric in KDVS_METRICS:
            return self._of_kdvs(claim, method, protocol)
        name = self._variant(claim, method, protocol)
        if name is None:
            return NOT_RUN
        table = (
            where(self.tables["applied_summary"], train=claim.train) if claim.train else self._cross_validated
        )
        return _first(where(table, dataset=claim.dataset, method=name), claim.metric)

    def _rerun(self, claim: Claim, protocol: str) -> Rerun:
        if claim.metric == "p":
            pair = [self._variant(claim, method, protocol) for method in (claim.method, claim.baseline)]
            tests = where(self.tables["within_dataset"], dataset=claim.dataset)
            return _first(tests[tests["method_a"].isin(pair) & tests["method_b"].isin(pair)], "p")
        found = self._of_method(claim, claim.method, protocol)
        if not claim.baseline or isinstance(found, str):
            return found
        baseline = self._of_method(claim, claim.baseline, protocol)
        if isinstance(baseline, str):
            return baseline
        return 100 * (found / baseline - 1) if baseline else "the baseline is zero"

    def row(self, claim: Claim) -> dict[str, Any]:
        stand_ins, datasets = self.experiment.config.stand_ins, self.experiment.datasets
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
        prefiltered = any(datasets[name].prefiltered for name in used)
        as_published, honest = (self._rerun(claim, protocol) for protocol in ("published", "honest"))
        leaks = claim.metric in KDVS_METRICS or any(
            self._variant(claim, method, "published") != self._variant(claim, method, "honest")
            for method in filter(None, (claim.method, claim.baseline))
        )
        return claim._asdict() | {
            "rerun_published": as_published,
            "rerun_honest": NOT_POSSIBLE if prefiltered else honest,
            "optimistic": (prefiltered or leaks) and not isinstance(as_published, str),
        }


def compare_with_published(tables: Tables, discovery: Discovery) -> pd.DataFrame:
    """Return a row for each of the experiment's claims. `optimistic` is about `rerun_published`."""
    return pd.DataFrame(map(_Reruns(tables, discovery).row, tables.experiment.claims), dtype=object)


def transfer_counts(tables: Tables) -> pd.DataFrame:
    """Count the parts of a method, such as its sources or modules, that beat a baseline or fall below it."""
    areas = tables["fold_auc"].groupby(["dataset", "method", "part"])["auc"].mean()
    overall, rows = tables.fitted.set_index(["dataset", "method"])["auc"].to_dict(), []
    for method, baseline in tables.experiment.config.transfer_counts:
        for dataset in tables.targets:
            if (dataset, method) in overall and (dataset, baseline) in overall:
                gains = (areas.loc[dataset, method] - overall[dataset, baseline]).round(9)
                counts = (gains > 0).sum(), (gains == 0).sum(), (gains < 0).sum()
                rows.append((dataset, method, baseline, *counts, gains.mean(), gains.idxmax(), gains.max()))
    columns = "dataset method baseline positive equal negative mean_gain best_part best_gain"
    return pd.DataFrame(rows, columns=columns.split())
