"""The sentences that answer each question of the verdict. `shown` are the datasets with a signal."""

from collections.abc import Iterable, Iterator

import pandas as pd

from exprbench.evaluation.result import OK
from exprbench.report.evidence import FEWEST_UNITS, Standing, standing, wins
from exprbench.report.gain import borrows, extends_rl, transfer_gain
from exprbench.report.run import ALPHA, Run
from exprbench.report.words import MARK, counted, listed, p_phrase


def _some(names: Iterable[str]) -> str:
    return listed(names, most=6)


def signal(run: Run, overall: Standing, shown: list[str]) -> Iterator[str]:
    n_tried, leader = run.fitted["method"].nunique(), overall.leader
    allowing = f", allowing for the {n_tried} methods tried" if n_tried > 1 else ""
    scope = f" over the {len(overall.datasets)} datasets together" if len(overall.datasets) > 1 else ""
    if leader:
        best, n_better = overall.ranked.loc[leader], overall.ranked["beats_chance"].sum()
        yield f"Yes: {leader} beats chance{scope}{allowing} ({p_phrase(best['p_chance_adjusted'])})." + (
            f" So {'does' if n_better == 2 else 'do'} {counted(n_better - 1, 'other method')}."
            * int(n_better > 1)
        )
        if pd.notna(best["p_shuffled"]):
            yield f"It also beats the best method on shuffled labels ({p_phrase(best['p_shuffled'])})."
    elif overall.failed_shuffles:
        yield f"None was shown{scope}: shuffled labels too often gave as high an AUC."
    else:
        yield f"None was shown: no method beats chance{scope}{allowing}. A weak one may need more samples."
    others = [name for name in run.targets if name not in shown and name in set(run.honest["dataset"])]
    if leader and others:
        yield f"Taken singly, no signal was shown in {_some(others)}."
    elif not leader and shown:
        yield f"Taken singly, a signal was shown in {_some(shown)}. Among several datasets, that may be luck."


def leaders(run: Run, overall: Standing, shown: list[str]) -> Iterator[str]:
    ranked = overall.ranked
    if overall.leader and len(ranked) > 1:
        (first, top), *rest = ranked.loc[ranked["beats_chance"], "mean_auc"].head(3).items()
        among = "" if ranked.index[0] == first else " of those that beat chance"
        then = f", then {listed(f'{method} ({area:.2f})' for method, area in rest)}" if rest else ""
        yield (
            f"{first} has the highest {overall.measure}{among} ({top:.2f}){then}. "
            "The best of several figures tends to flatter: expect somewhat less on new samples."
        )
    for family, members in run.experiment.families.items():
        found = standing(run, members)
        if found is None or not 1 < len(found.datasets) < len(overall.datasets):
            continue
        if found.leader is None:
            yield f"In the family {family}, no signal was shown over its {len(found.datasets)} datasets."
        else:
            top, n_shown = found.ranked.loc[found.leader, "mean_auc"], len(set(shown) & set(found.datasets))
            yield (
                f"In the family {family}, {found.leader} leads ({top:.2f}), "
                f"with a signal in {n_shown} of {len(found.datasets)} datasets taken singly."
            )
    if overall.leader and overall.unranked:
        yield f"Not ranked, for lack of a figure on some datasets: {_some(overall.unranked)}."


def _differing(tests: pd.DataFrame) -> str:
    n_pairs, n_clear = len(tests) // 2, len(wins(tests))  # each pair stands twice
    if n_pairs == 1:
        return f"the one comparison is {'' if n_clear else 'not '}significant"
    return f"{n_clear or 'none'} of {n_pairs:,} comparisons {'is' if n_clear < 2 else 'are'} significant"


def _leader_against_rest(run: Run, leader: str | None, tests: pd.DataFrame) -> Iterator[str]:
    clear = wins(tests)
    better = set(clear.loc[clear["method_a"] == leader, "method_b"])
    worse = set(clear.loc[clear["method_b"] == leader, "method_a"])
    level = set(tests.loc[tests["method_a"] == leader, "method_b"]) - better - worse
    for phrase, methods in [
        ("is significantly better than", better),
        ("is significantly worse than", worse),
        ("cannot be told apart from", level),
    ]:
        if methods:
            yield f"{leader} {phrase} {_some(sorted(methods, key=run.methods.index))}."


def separation(run: Run, overall: Standing, across: pd.DataFrame, within: pd.DataFrame) -> Iterator[str]:
    n_units = int(across["n"].max()) if len(across) else 0
    if n_units >= FEWEST_UNITS:
        yield f"Across {n_units} independent datasets, {_differing(across)}."
        yield from _leader_against_rest(run, overall.leader, across)
    elif len(overall.datasets) == 1 and len(within):
        yield f"On the same folds, {_differing(within)}."
        yield from _leader_against_rest(run, overall.leader, within[within["dataset"].isin(overall.datasets)])
    elif n_units:
        merged = run.honest["unit"].nunique() < run.honest["dataset"].nunique()
        yield (
            f"Not across datasets: that takes at least {FEWEST_UNITS} independent ones, and this run has "
            f"{n_units}{' (datasets that share samples count as one)' if merged else ''}."
        )
        where = _some(wins(within)["dataset"].unique())
        yield f"Within datasets, {_differing(within)}{f', in {where}' if where else ''}."


def _outcome(gains: pd.DataFrame, across: pd.DataFrame) -> tuple[bool, str]:
    """Say if there is a clear gain, and the outcome in words. `across` has the pair's test, or no row."""
    for test in across.itertuples():
        if test.n >= FEWEST_UNITS and set(test.datasets.split()) == set(gains["dataset"]):
            word = (
                "no clear difference"
                if test.p_bh > ALPHA
                else "better"
                if test.rank_biserial > 0
                else "worse"
            )
            return word == "better", f"{word} ({p_phrase(test.p_bh)})"
    if gains["p_bh"].isna().all():
        return False, "not tested"
    clear = gains[gains["p_bh"] <= ALPHA]
    sides = {"better": clear[clear["gain"] > 0], "worse": clear[clear["gain"] < 0]}
    phrases = [f"{word} on {_some(rows['dataset'])}" for word, rows in sides.items() if len(rows)]
    return len(sides["better"]) > 0, "; ".join(phrases) or "no clear difference"


def transfer(run: Run, across: pd.DataFrame) -> list[str]:
    gains, lines, helped = transfer_gain(run).merge(run.honest[["dataset", "method", "unit"]]), [], []
    for (method, baseline), rows in gains[~gains["optimistic"]].groupby(["method", "baseline"], sort=False):
        test = across[(across["method_a"] == method) & (across["method_b"] == baseline)]
        gained, outcome = _outcome(rows, test)
        helped += [method] * gained
        role = "" if extends_rl(run.experiment.methods[method]) else " (the best single-study method)"
        count = f", higher on {(rows['gain'] > 1e-9).sum()} of {len(rows)} datasets" if len(rows) > 1 else ""
        mean = rows.groupby("unit")["gain"].mean().mean()
        lines.append(f"{method} against {baseline}{role}: {outcome}. AUC {mean:+z.3f}{count}.")
    if lines:
        lines.insert(0, f"A gain was shown for {_some(helped)}." if helped else "No gain was shown.")
    with_sources = run.honest[run.honest["dataset"].map(run.experiment.sources).astype(bool)]
    for method in with_sources["method"].unique():
        variant = run.experiment.methods[method]
        if borrows(variant) and method not in set(gains["method"]):
            peer = "rl" if extends_rl(variant) else "a single-study method"
            lines.append(f"To measure the gain of {method}, run {peer} beside it.")
    return lines


def cautions(run: Run) -> Iterator[str]:
    if missing := run.experiment.unavailable:
        yield f"Left out because they could not be had: {_some(missing)}."
    if noted := [name for name in run.experiment.used if run.dataset(name).record["notes"]]:
        yield f'There are notes on the data of {_some(noted)}: see "Check the data" in the report.'
    if n_optimistic := run.fitted["optimistic"].sum():
        yield (
            f"Optimistic figures ({n_optimistic} of {len(run.fitted)}, marked {MARK}) play no part in this "
            "answer. They follow a published protocol that can let test labels in, or use genes that were "
            "chosen with all labels."
        )
    aucs = run.table("auc")
    lacking = aucs[aucs["status"] != OK].groupby(["status", "method"], sort=False)["dataset"].agg(_some)
    for (status, datasets), rows in lacking.reset_index().groupby(["status", "dataset"], sort=False):
        yield f"No figure for {_some(rows['method'])} on {datasets}: {status.rstrip('.')}."
