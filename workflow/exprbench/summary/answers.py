"""The sentences that answer each question of the verdict. Optimistic results play no part."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from exprbench.prose import listed, p_phrase, some
from exprbench.summary import cohorts, sources_alone
from exprbench.summary.comparisons import FEWEST_UNITS, both_ways, wins
from exprbench.summary.data_checks import LIST_SEPARATOR
from exprbench.summary.shuffles import BEST
from exprbench.summary.tables import ALPHA, Tables
from exprbench.tables import where

_MOST_MODELS = 6


def names_in(cell: str) -> list[str]:
    return [f"'{name}'" for name in cell.split(LIST_SEPARATOR) if name]


def _honest(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table["optimistic"]]


def beaten_by(method: str, tests: pd.DataFrame) -> set[str]:
    return set(where(wins(both_ways(_honest(tests))), method_a=method)["method_b"])


def unseparated_pairs(tables: Tables, dataset: str, method: str) -> list[str]:
    pairs = where(tables["class_pairs"], dataset=dataset, method=method).query("ci_low <= 0.5")
    return [f"{row.class_a} from {row.class_b}" for row in pairs.itertuples()]


def pairs_phrase(pairs: list[str], most: int) -> str:
    return ", or ".join(pairs[:most]) + (f" (and {len(pairs) - most} more)" if len(pairs) > most else "")


def _leaders(tables: Tables) -> Iterator[str]:
    for row in tables["families"].itertuples():
        share = f"a signal in {row.n_signal} of {row.n_datasets} datasets"
        if not row.n_signal:
            yield f"In the family {row.family}, no dataset showed a signal, so no method is said to lead."
        elif tables.honest["method"].nunique() > 1:
            corrected = f", or {row.leader_auc:.2f} allowing for having picked it"
            area = f"mean AUC {row.mean_auc:.2f}{corrected if row.mean_auc - row.leader_auc > 0.005 else ''}"
            yield f"In the family {row.family}, with {share}, {row.leader} leads: {area}."
    ranked = _honest(tables["summary"]).dropna(subset="mean_rank").sort_values("mean_rank", kind="stable")
    if (
        len(ranked) > 1
        and ranked["n_ranked"].iloc[0] >= FEWEST_UNITS
        and (tables["signal"]["finding"] == "signal").any()
    ):
        ranks = listed((f"{row.method} {row.mean_rank:.1f}" for row in ranked.itertuples()), most=10)
        yield f"Over {ranked['n_ranked'].iloc[0]} independent datasets, the mean ranks are {ranks}."


def _classes(tables: Tables) -> Iterator[str]:
    for row in tables["signal"].query("finding == 'signal'").itertuples():
        recalls = where(tables["class_recall"], dataset=row.dataset, method=row.leader)
        if recalls.empty:
            continue
        found = (
            f"{share:.0%} of {name} (n = {n})" for name, n, share in recalls[["class", "n", "recall"]].values
        )
        pairs = unseparated_pairs(tables, row.dataset, row.leader)
        rest = (
            f"It cannot tell {pairs_phrase(pairs, 12)}." if pairs else "It tells every pair of classes apart."
        )
        yield f"In {row.dataset}, {row.leader} finds {listed(found, most=14)}. {rest}"


def _share_significant(tests: pd.DataFrame) -> str:
    n_clear = int((tests["p_bh"] <= ALPHA).sum())
    if len(tests) == 1:
        return f"the one comparison is {'' if n_clear else 'not '}significant"
    return f"{n_clear or 'none'} of {len(tests):,} comparisons {'is' if n_clear < 2 else 'are'} significant"


def _against_rest(tables: Tables, leader: str, tests: pd.DataFrame) -> Iterator[str]:
    both = both_ways(tests)
    better, worse = beaten_by(leader, tests), set(where(wins(both), method_b=leader)["method_a"])
    level = set(where(both, method_a=leader)["method_b"]) - better - worse
    for phrase, methods in [
        ("is significantly better than", better),
        ("is significantly worse than", worse),
        ("cannot be told apart from", level),
    ]:
        if methods:
            yield f"{leader} {phrase} {some(sorted(methods, key=tables.methods.index))}."


def _separation(tables: Tables) -> Iterator[str]:
    across, within = _honest(tables["significance"]).query("n > 0"), _honest(tables["within_dataset"])
    with_signal = tables["signal"].query("finding == 'signal'")
    n_units = int(across["n"].max()) if len(across) else 0
    if n_units >= FEWEST_UNITS:
        yield f"Across {n_units} independent datasets, {_share_significant(across)}."
        if len(with_signal):
            yield from _against_rest(tables, tables.methods[0], across)
    elif tables.honest["dataset"].nunique() == 1 and len(within):
        yield f"On the same folds, {_share_significant(within)}."
        for leader in with_signal["leader"]:
            yield from _against_rest(tables, leader, within)
    elif n_units:
        merged = tables.honest["unit"].nunique() < tables.honest["dataset"].nunique()
        yield (
            f"Not across datasets: that takes at least {FEWEST_UNITS} independent ones, and this run has "
            f"{n_units}{' (datasets that share samples count as one)' if merged else ''}."
        )
        where = some(within.loc[within["p_bh"] <= ALPHA, "dataset"].unique())
        yield f"Within datasets, {_share_significant(within)}{f', in {where}' if where else ''}."


def _gain_outcome(gains: pd.DataFrame, across: pd.DataFrame) -> tuple[bool, str]:
    """Say if there is a clear gain, and the outcome in words. `across` has the pair's test, or no row."""
    for test in across.itertuples():
        if test.n >= FEWEST_UNITS and set(test.datasets.split()) == set(gains["dataset"]):
            direction = "better" if test.rank_biserial > 0 else "worse"
            word = direction if test.p_bh <= ALPHA else "no clear difference"
            return word == "better", f"{word} ({p_phrase(test.p_bh)})"
    if gains["p_bh"].isna().all():
        return False, "not tested"
    clear = gains[gains["p_bh"] <= ALPHA]
    sides = {"better": clear[clear["gain"] > 0], "worse": clear[clear["gain"] < 0]}
    phrases = [f"{word} on {some(rows['dataset'])}" for word, rows in sides.items() if len(rows)]
    return len(sides["better"]) > 0, "; ".join(phrases) or "no clear difference"


def _transfer(tables: Tables) -> Iterator[str]:
    experiment, across = tables.experiment, both_ways(_honest(tables["significance"]))
    gains = _honest(tables["transfer_gain"]).merge(tables.honest[["dataset", "method", "unit"]])
    lines, helped = [], []
    for (method, baseline), rows in gains.groupby(["method", "baseline"], sort=False):
        gained, outcome = _gain_outcome(rows, where(across, method_a=method, method_b=baseline))
        helped += [method] if gained else []
        role = "" if experiment.methods[method].entry.baseline else " (the best single-study method)"
        count = f", higher on {(rows['gain'] > 1e-9).sum()} of {len(rows)} datasets" if len(rows) > 1 else ""
        mean = rows.groupby("unit")["gain"].mean().mean()
        lines.append(f"{method} against {baseline}{role}: {outcome}. AUC {mean:+z.3f}{count}.")
    if lines:
        yield f"A gain was shown for {some(helped)}." if helped else "No gain was shown in cross-validation."
        yield from lines
    with_sources = [name for name in tables.targets if experiment.sources(name)]
    for method in tables.honest.loc[tables.honest["dataset"].isin(with_sources), "method"].unique():
        variant = experiment.methods[method]
        if variant.uses_sources and method not in set(gains["method"]):
            peer = variant.entry.baseline or "a single-study method"
            yield f"To measure the gain of {method}, run {peer} beside it."


def _added_value(tables: Tables) -> Iterator[str]:
    for row in _honest(tables["added_value"]).itertuples():
        answer = "not shown" if row.p_bh > ALPHA else "yes" if row.gain > 0 else "no"
        yield (
            f"{row.dataset}: {answer}. {row.method} has an AUC of {row.auc:.2f}, "
            f"against {row.baseline_auc:.2f} "
            f"for them alone ({row.gain:+z.2f}, 95% interval {row.ci_low:+z.2f} to {row.ci_high:+z.2f})."
        )


def _survival(tables: Tables) -> Iterator[str]:
    leaders = (
        tables["signal"]
        .query("finding == 'signal'")[["dataset", "leader"]]
        .rename(columns={"leader": "method"})
    )
    for row in leaders.merge(tables["survival"]).to_dict("records"):

        def estimate(name: str, row: dict[str, Any] = row) -> str:
            return f"{row[name]:.2f} ({row[f'{name}_low']:.2f} to {row[f'{name}_high']:.2f})"

        sentence = (
            f"{row['dataset']}, counting the {row['n_censored']} of "
            f"{row['n_patients']} patients who were followed "
            f"too briefly for a label: {row['method']} has a C-index of {estimate('c_index')}."
        )
        if pd.notna(row["hazard_ratio"]):
            adjusted = pd.notna(row["adjusted_hazard_ratio"])
            rest = f", or {estimate('adjusted_hazard_ratio')} allowing for the covariates" if adjusted else ""
            sentence += (
                f" Those whom it calls positive have a hazard ratio of {estimate('hazard_ratio')}{rest}."
            )
        yield sentence


def _gene_lists(tables: Tables) -> Iterator[str]:
    for row in _honest(tables["gene_lists"]).query("n_random > 0").itertuples():
        answer = "yes" if row.p_random <= ALPHA else "not shown"
        yield (
            f"{row.method} on {row.dataset}: {answer} ({p_phrase(row.p_random)}). "
            f"Its AUC is {row.auc:.2f}, and "
            f"random lists of {row.n_genes} genes typically reach {row.random_median:.2f}."
        )


def _models(tables: Tables) -> Iterator[str]:
    for row in tables["signal"].query("finding == 'signal' and leader != ''").head(_MOST_MODELS).itertuples():
        calls = where(tables["diagnostics"], dataset=row.dataset, method=row.leader)
        rates = "".join(
            f", with a sensitivity of {each.sensitivity:.0%} for {each.positive} and a specificity of "
            f"{each.specificity:.0%} in cross-validation"
            for each in calls.itertuples()
            if len(calls) == 1
        )
        yield f"models/{row.dataset}/{row.leader}.model{rates}."


def _shuffles(tables: Tables) -> Iterator[str]:
    best = where(_honest(tables["shuffled_labels"]), method=BEST)
    # Under 19 shuffles cannot give 0.05, so then no shuffle may do as well.
    passed = best["p_against_best"] <= (1 / (best["shuffles"].astype(float) + 1)).clip(lower=ALPHA) + 1e-12
    if passed.any():
        yield f"The highest AUC stands clear of those on shuffled labels in {some(best['dataset'][passed])}."
    if not passed.all():
        yield f"Shuffled labels too often gave as high an AUC in {some(best['dataset'][~passed])}."


QUESTIONS: dict[str, Callable[[Tables], Iterator[str]]] = {
    "Do the models hold on other cohorts?": cohorts.answer,
    "Which methods lead?": _leaders,
    "Which classes can be told apart?": _classes,
    "Can the data tell the methods apart?": _separation,
    "Did other studies help?": _transfer,
    "What do other studies say without any of your labels?": sources_alone.answer,
    "Do the genes add to the clinical variables?": _added_value,
    "How well is the time to the event predicted?": _survival,
    "Do the listed genes beat random ones?": _gene_lists,
    "Which model can I take away?": _models,
    "Do the methods beat shuffled labels?": _shuffles,
}
