"""The answer in plain words. A method is named as leading only if it beats chance."""

import textwrap
from dataclasses import dataclass

import pandas as pd

from exprbench.report import findings
from exprbench.report.batches import check_batches
from exprbench.report.evidence import (
    FEWEST_UNITS,
    Standing,
    honest_tests,
    honest_tests_within,
    standing,
    wins,
)
from exprbench.report.run import Run

_DATASET_COLUMNS = ["dataset", "family", "signal", "leader", "auc", "interval", "p", "ahead_of"]


@dataclass(frozen=True)
class Verdict:
    headline: str
    leader: str | None
    findings: dict[str, list[str]]  # sentences by question
    datasets: pd.DataFrame  # see `_by_dataset`
    cautions: list[str]
    datasets_first: bool  # there are too few units for a test across datasets

    def text(self) -> str:
        lines = [
            f"{row.dataset}: {row.leader}, AUC {row.auc:.2f} ({row.interval})."
            if row.leader
            else f"{row.dataset}: {row.signal}."
            for row in self.datasets.itertuples()
        ]
        each = [("Each dataset, and its leading method", lines)]
        answers = list(self.findings.items())
        body = [*(each + answers if self.datasets_first else answers + each), ("Take care", self.cautions)]
        wrap = textwrap.TextWrapper(100, "  ", "    ", break_on_hyphens=False).fill
        blocks = ["\n".join([title, *map(wrap, lines)]) for title, lines in body if lines]
        return "\n\n".join([textwrap.fill(self.headline, 100), *blocks]) + "\n"


def _by_dataset(run: Run, within: pd.DataFrame) -> pd.DataFrame:
    rows, figures = [], run.honest.set_index(["dataset", "method"])
    for name in run.targets:
        found = standing(run, [name])
        row = {"dataset": name, "family": run.experiment.family(name) or "", "leader": ""}
        if found is None:
            row["signal"] = "only optimistic figures" if name in set(run.fitted["dataset"]) else "no figure"
        elif found.leader is None:
            row["signal"] = "no better than shuffled labels" if found.failed_shuffles else "no signal shown"
        else:
            best = figures.loc[name, found.leader]
            tests = within[(within["dataset"] == name) & (within["method_a"] == found.leader)]
            row |= {
                "signal": "yes",
                "leader": found.leader,
                "auc": best["auc"],
                "interval": f"{best['ci_low']:.2f} to {best['ci_high']:.2f}",
                "p": best["p_chance_adjusted"],
                "ahead_of": f"{len(wins(tests))} of {len(tests)}" if len(tests) else "",
            }
        rows.append(row)
    return pd.DataFrame(rows, columns=_DATASET_COLUMNS)


def _headline(overall: Standing, datasets: pd.DataFrame, tests: pd.DataFrame, confounded: set[str]) -> str:
    shown, leader = set(datasets.loc[datasets["leader"] != "", "dataset"]), overall.leader
    if leader is None:
        return "No signal was shown over the datasets as a whole." if shown else "No signal was shown."
    where = f" in {len(shown)} of {len(datasets)} datasets" if 0 < len(shown) < len(datasets) else ""
    doubt = ", but it may come from the batches" if confounded >= (shown or set(overall.datasets)) else ""
    area = f"{overall.measure} {overall.ranked.loc[leader, 'mean_auc']:.2f}"
    rivals = {*overall.ranked.index, *overall.unranked} - {leader}
    if not rivals:
        result = f"reaches {area}"
    elif rivals <= set(wins(tests[tests["method_a"] == leader])["method_b"]):
        result = f"is the best ({area})"
    else:
        result = f"leads ({area}), but is not shown to be the best"
    return f"There is a signal{where}{doubt}. The method {leader} {result}."


def decide(run: Run) -> Verdict:
    across, within = honest_tests(run), honest_tests_within(run)
    overall, datasets = standing(run, run.targets), _by_dataset(run, within)
    batches = {name: check_batches(run, name) for name in run.targets}
    confounded = {name: check for name, check in batches.items() if check and check.finding != "none"}
    cautions = [*(f"{name}: {check.sentence}" for name, check in confounded.items()), *findings.cautions(run)]
    if overall is None:
        headline = (
            "No verdict: every figure is optimistic." if len(run.fitted) else "No method gave a figure."
        )
        return Verdict(headline, None, {}, datasets, cautions, datasets_first=True)
    shown = list(datasets.loc[datasets["leader"] != "", "dataset"])
    answers = {
        "Is there a signal?": list(findings.signal(run, overall, shown)),
        "Which methods lead?": list(findings.leaders(run, overall, shown)),
        "Can the data tell them apart?": list(findings.separation(run, overall, across, within)),
        "Did other studies help?": findings.transfer(run, across),
    }
    return Verdict(
        _headline(overall, datasets, across if len(overall.datasets) > 1 else within, set(confounded)),
        overall.leader,
        {question: lines for question, lines in answers.items() if lines},
        datasets,
        cautions,
        datasets_first=not (across["n"] >= FEWEST_UNITS).any(),
    )
