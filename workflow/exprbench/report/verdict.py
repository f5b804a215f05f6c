"""The answer in plain words. A method is named as leading only if it beats chance."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from exprbench.evaluation.result import OK
from exprbench.report.batches import check_batches
from exprbench.report.evidence import FEWEST_UNITS, Standing, honest_tests, honest_tests_within, standing
from exprbench.report.gain import extends_rl, transfer_gain
from exprbench.report.run import ALPHA, Run
from exprbench.report.words import MARK, counted, listed, p_phrase

_MOST_NAMES = 6


@dataclass(frozen=True)
class Verdict:
    headline: str
    leader: str | None
    findings: dict[str, list[str]]  # sentences by question
    datasets: pd.DataFrame  # see `_by_dataset`
    cautions: list[str]
    datasets_first: bool  # there are too few units for a test across datasets

    def text(self) -> str:
        def block(title: str, lines: list[str]) -> str:
            wrapped = (
                textwrap.fill(
                    line, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
                )
                for line in lines
            )
            return "\n".join([title, *wrapped]) if lines else ""

        each = [block("Each dataset", [_dataset_line(row) for _, row in self.datasets.iterrows()])]
        findings = [block(question, lines) for question, lines in self.findings.items()]
        body = each + findings if self.datasets_first else findings + each
        return "\n\n".join(filter(None, [self.headline, *body, block("Take care", self.cautions)])) + "\n"


def _dataset_line(row: pd.Series) -> str:
    if not row["leader"]:
        return f"{row['dataset']}: {row['signal']}."
    ahead = f", significantly ahead of {row['ahead_of']} other methods" if row["ahead_of"] else ""
    return f"{row['dataset']}: {row['leader']}, AUC {row['auc']:.2f} ({row['interval']}){ahead}."


def _by_dataset(run: Run, within: pd.DataFrame) -> pd.DataFrame:
    rows, figures = [], run.honest.set_index(["dataset", "method"])
    for name in run.targets:
        found = standing(run, [name])
        row = {"dataset": name, "family": run.experiment.family(name) or "", "leader": "", "ahead_of": ""}
        if found is None:
            row["signal"] = "only optimistic figures" if name in set(run.fitted["dataset"]) else "no figure"
        elif found.leader is None:
            row["signal"] = "no better than shuffled labels" if found.failed_shuffles else "no signal shown"
        else:
            best = figures.loc[name, found.leader]
            tests = within[(within["dataset"] == name) & (within["method_a"] == found.leader)]
            ahead = ((tests["p_bh"] <= ALPHA) & (tests["difference"] > 0)).sum()
            row |= {
                "signal": "yes",
                "leader": found.leader,
                "auc": best["auc"],
                "interval": f"{best['ci_low']:.2f} to {best['ci_high']:.2f}",
                "p": best["p_chance_adjusted"],
                "ahead_of": f"{ahead} of {len(tests)}" if len(tests) else "",
            }
        rows.append(row)
    columns = ["dataset", "family", "signal", "leader", "auc", "interval", "p", "ahead_of"]
    return pd.DataFrame(rows, columns=columns)


def _signal(run: Run, overall: Standing, datasets: pd.DataFrame) -> Iterator[str]:
    n_methods, shown = run.fitted["method"].nunique(), datasets["leader"] != ""
    allowing = f", allowing for the {n_methods} methods tried" if n_methods > 1 else ""
    scope = f" over the {len(overall.datasets)} datasets together" if len(overall.datasets) > 1 else ""
    if overall.leader:
        best, n_better = overall.ranked.loc[overall.leader], overall.ranked["beats_chance"].sum()
        who = f"{overall.leader} beats" if n_better == 1 else f"{n_better} methods beat"
        yield f"Yes. {who} chance{scope}{allowing} (for {overall.leader}, {p_phrase(best['p_chance_adjusted'])})."
        if pd.notna(best["p_shuffled"]):
            yield f"It also beats the best method on shuffled labels ({p_phrase(best['p_shuffled'])})."
    elif overall.failed_shuffles:
        yield f"None was shown{scope}: shuffled labels too often gave as high an AUC."
    else:
        yield f"None was shown. No method beats chance{scope}{allowing}. A weak signal may need more samples."
    if len(run.targets) > 1 and shown.any() and not (shown.all() and overall.leader):
        luck = "" if overall.leader else f" Among {len(shown)} datasets, one may do so by luck."
        names = listed(datasets.loc[shown, "dataset"], _MOST_NAMES)
        yield f"Taken singly, {shown.sum()} of {len(shown)} datasets show{'s' * int(shown.sum() == 1)} a signal: {names}.{luck}"
    elif len(run.targets) > 1 and overall.leader and not shown.any():
        yield "No dataset shows it when taken singly."


def _leaders(run: Run, overall: Standing) -> Iterator[str]:
    ranked, kind = overall.ranked, "mean AUC" if len(overall.datasets) > 1 else "AUC"
    if overall.leader and len(ranked) > 1:
        first, *rest = ranked.loc[ranked["beats_chance"], "mean_auc"].head(3).items()
        among = "" if ranked.index[0] == overall.leader else " of those that beat chance"
        then = f", then {listed(f'{method} ({area:.2f})' for method, area in rest)}" if rest else ""
        yield f"{first[0]} has the highest {kind}{among} ({first[1]:.2f}){then}."
        yield "The best of several figures tends to flatter its method: expect a little less on new samples."
    for family, members in run.experiment.families.items():
        found = standing(run, members)
        if found and 1 < len(found.datasets) < len(overall.datasets):
            best = found.ranked["mean_auc"].get(found.leader)
            result = f"{found.leader} leads (mean AUC {best:.2f})" if found.leader else "no signal was shown"
            yield f"In the family {family} ({len(found.datasets)} datasets), {result}."
    if overall.leader and overall.unranked:
        yield f"Not ranked, for lack of a figure on some datasets: {listed(overall.unranked, _MOST_NAMES)}."


def _separation(run: Run, overall: Standing, across: pd.DataFrame, within: pd.DataFrame) -> Iterator[str]:
    n_units = int(across["n"].max()) if len(across) else 0
    tests, sign = across, "rank_biserial"
    if n_units < FEWEST_UNITS:
        if len(overall.datasets) > 1 and n_units:
            merged = " (datasets that share samples count as one)" * (
                run.honest["unit"].nunique() < run.honest["dataset"].nunique()
            )
            yield (
                f"Not across datasets: that takes at least {FEWEST_UNITS} independent datasets, "
                f"and this run has {n_units}{merged}."
            )
        tests, sign = within, "difference"
        found = tests[(tests["p_bh"] <= ALPHA) & (tests[sign] > 0)]
        if len(tests):
            where = f", in {listed(found['dataset'].unique(), _MOST_NAMES)}" * (
                len(found) and len(run.targets) > 1
            )
            verb = "is" if len(found) == 1 else "are"
            yield f"Of {counted(len(tests) // 2, 'comparison')} within a dataset, {len(found) or 'none'} {verb} significant{where}."
        if len(overall.datasets) > 1:
            return
    else:
        n_found = (tests["p_bh"] <= ALPHA).sum() // 2
        yield f"Across {n_units} independent datasets, the difference is significant for {n_found or 'none'} of {counted(len(tests) // 2, 'pair')} of methods."
    own = tests[tests["method_a"] == overall.leader]
    clear = own["p_bh"] <= ALPHA
    for phrase, rows in [
        ("is significantly better than", own[clear & (own[sign] > 0)]),
        ("is significantly worse than", own[clear & (own[sign] < 0)]),
        ("cannot be told apart from", own[~clear]),
    ]:
        if names := [method for method in run.methods if method in set(rows["method_b"])]:
            yield f"{overall.leader} {phrase} {listed(names, _MOST_NAMES)}."


def _transfer(run: Run, across: pd.DataFrame) -> Iterator[str]:
    gains, units = transfer_gain(run), dict(zip(run.fitted["dataset"], run.fitted["unit"], strict=True))
    for (method, baseline), rows in gains[~gains["optimistic"]].groupby(["method", "baseline"], sort=False):
        mean = rows["gain"].groupby(rows["dataset"].map(units)).mean().mean()
        clear = rows.loc[rows["p_bh"] <= ALPHA, "gain"]
        test = across[(across["method_a"] == method) & (across["method_b"] == baseline)]
        if (
            len(test)
            and test["n"].iloc[0] >= FEWEST_UNITS
            and set(test["datasets"].iloc[0].split()) == set(rows["dataset"])
        ):
            p, up = test["p_bh"].iloc[0], test["rank_biserial"].iloc[0] > 0
            outcome = f"{'no clear difference' if p > ALPHA else 'better' if up else 'worse'} ({p_phrase(p)})"
        elif rows["p_bh"].isna().all():
            outcome = "not tested"
        elif len(clear):
            outcome = f"significantly better on {(clear > 0).sum()} and worse on {(clear < 0).sum()}"
        else:
            outcome = "no clear difference"
        role = "" if extends_rl(run.experiment.methods[method]) else ", the best single-study method"
        yield (
            f"{method} against {baseline}{role}: {outcome}. "
            f"AUC {mean:+.3f}, higher on {(rows['gain'] > 1e-9).sum()} of {counted(len(rows), 'dataset')}."
        )


def _cautions(run: Run) -> Iterator[str]:
    for name in run.targets:
        if (check := check_batches(run, name)) and check.finding != "none":
            yield f"{name}: {check.sentence}"
    if noted := [name for name in run.experiment.used if run.dataset(name).record.get("notes")]:
        yield f'There are notes on the data of {listed(noted, _MOST_NAMES)}: see "Check the data" in the report.'
    if n_optimistic := run.fitted["optimistic"].sum():
        yield (
            f"Optimistic figures ({n_optimistic} of {len(run.fitted)}, marked {MARK}) play no part in this answer. "
            "They follow a published protocol, or use genes chosen with all labels, so test labels shaped them."
        )
    aucs = run.table("auc")
    for status, rows in aucs[aucs["status"] != OK].groupby("status", sort=False):
        for names, methods in (
            rows.groupby("method", sort=False)["dataset"]
            .agg(tuple)
            .reset_index()
            .groupby("dataset", sort=False)["method"]
        ):
            yield f"No figure for {listed(methods, _MOST_NAMES)} on {listed(names, _MOST_NAMES)}: {status.rstrip('.')}."


def _headline(overall: Standing, datasets: pd.DataFrame, across: pd.DataFrame, within: pd.DataFrame) -> str:
    n_shown, leader = (datasets["leader"] != "").sum(), overall.leader
    if leader is None:
        return "No signal was shown" + (" over the datasets as a whole." if n_shown else ".")
    signal = "There is a signal" + (
        f" in {n_shown} of {len(datasets)} datasets." if 0 < n_shown < len(datasets) else "."
    )
    area = f"{'mean ' * (len(overall.datasets) > 1)}AUC {overall.ranked.loc[leader, 'mean_auc']:.2f}"
    rivals = set(overall.ranked.index) - {leader} | set(overall.unranked)
    if not rivals:
        return f"{signal} {leader} reaches {area}."
    tests, sign = (within, "difference") if len(overall.datasets) == 1 else (across, "rank_biserial")
    beaten = tests.loc[
        (tests["method_a"] == leader) & (tests["p_bh"] <= ALPHA) & (tests[sign] > 0), "method_b"
    ]
    if rivals <= set(beaten):
        return f"{signal} {leader} is the best method ({area})."
    return f"{signal} {leader} leads ({area}), but is not shown to be the best."


def decide(run: Run) -> Verdict:
    across, within = honest_tests(run), honest_tests_within(run)
    overall, datasets, cautions = standing(run, run.targets), _by_dataset(run, within), list(_cautions(run))
    if overall is None:
        headline = (
            "No verdict: every figure is optimistic." if len(run.fitted) else "No method gave a figure."
        )
        return Verdict(headline, None, {}, datasets, cautions, True)
    findings = {
        "Is there a signal?": list(_signal(run, overall, datasets)),
        "Which methods lead?": list(_leaders(run, overall)),
        "Can the data tell them apart?": list(_separation(run, overall, across, within)),
        "Did other studies help?": list(_transfer(run, across)),
    }
    return Verdict(
        _headline(overall, datasets, across, within),
        overall.leader,
        {question: lines for question, lines in findings.items() if lines},
        datasets,
        cautions,
        datasets_first=not (across["n"] >= FEWEST_UNITS).any(),
    )
