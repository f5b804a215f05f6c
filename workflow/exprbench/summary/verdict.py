"""The answer in plain words. It says only what the tables say, and signal.tsv decides its first line."""

import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from exprbench.prose import counted, p_phrase, some
from exprbench.summary import answers, cohorts
from exprbench.summary.cautions import cautions
from exprbench.summary.tables import ALPHA, Tables
from exprbench.tables import where

# Under this, a classifier ranks too many pairs of samples wrongly to be of use.
_USEFUL_AUC = 0.7


@dataclass(frozen=True)
class Verdict:
    headline: str
    datasets: dict[str, str]  # a sentence on each
    answers: dict[str, list[str]]  # sentences by question
    cautions: list[str]

    def __str__(self) -> str:
        each = [f"{name}: {sentence}" for name, sentence in self.datasets.items()]
        body = {"Each dataset": each, **self.answers, "Take care": self.cautions}
        wrap = textwrap.TextWrapper(100, "  ", "    ", break_on_hyphens=False).fill
        blocks = ["\n".join([title, *map(wrap, lines)]) for title, lines in body.items() if lines]
        return "\n\n".join([self.headline, *blocks]) + "\n"


def finding_words(row: Any) -> str:
    """Return a row of signal.tsv's finding, in a few words."""
    if row.optimistic:
        return "not tested, as its genes were chosen using the labels"
    if row.finding == "confounded":
        return f"confounded with {some(answers.names_in(row.confounded_by))}"
    if row.finding == "signal":
        return "a signal, but no method predicts well" if row.leader_auc < _USEFUL_AUC else "a signal"
    return "too few independent samples to show a signal" if row.least_p > ALPHA else "no signal shown"


def _leader_words(row: Any) -> str:
    return f"{row.leader} (picked afterwards from its grid)" if row.from_grid else row.leader


def _dataset_sentence(row: Any) -> str:
    test = "" if row.optimistic or row.finding == "confounded" else f" ({p_phrase(row.p)})"
    if not row.leader:
        return f"{finding_words(row)}{test}. No method gave an honest AUC from the genes alone."
    corrected = (
        f", or {row.leader_auc:.2f} allowing for having picked it" if row.auc - row.leader_auc > 0.005 else ""
    )
    area = f"{row.auc:.2f} (95% interval {row.ci_low:.2f} to {row.ci_high:.2f}){corrected}"
    return f"{finding_words(row)}{test}. Highest AUC: {_leader_words(row)}, {area}."


def _single_headline(tables: Tables, row: Any) -> str:
    area = f"AUC {row.leader_auc:.2f}"
    if row.finding == "confounded":
        fields = some(answers.names_in(row.confounded_by))
        result = f" The best result ({area}) may reflect the batches alone." if row.leader else ""
        return f"The result is confounded: the classes cannot be told from the batches in {fields}.{result}"
    if row.finding == "none":
        meaning = "may be luck" if round(row.leader_auc, 2) > 0.5 else "is no better than guessing"
        result = f" The best result, {area}, {meaning}." if row.leader else ""
        if row.least_p > ALPHA:
            return (
                "No signal was shown, and none could have been: with so few independent samples, "
                f"p cannot fall below {row.least_p:.2f}.{result}"
            )
        return f"No signal was shown ({p_phrase(row.p)}).{result}"
    opening = f"There is a signal ({p_phrase(row.p)})"
    if not row.leader:
        return f"{opening}, but no method gave an honest AUC from the genes alone."
    if row.leader_auc < _USEFUL_AUC:
        return f"{opening}: the classes differ, but no method predicts them well. The best reaches {area}."
    rivals = set(where(tables.on_genes, dataset=row.dataset)["method"]) - {row.leader}
    is_best = rivals <= answers.beaten_by(row.leader, tables["within_dataset"])
    headline = f"{opening}. {_standing(_leader_words(row), area, bool(rivals), is_best)}"
    pairs = answers.unseparated_pairs(tables, row.dataset, row.leader)
    return headline + (f" It cannot tell {answers.pairs_phrase(pairs, 6)}." if pairs else "")


def _standing(leader: str, area: str, has_rivals: bool, is_best: bool) -> str:
    if not has_rivals:
        return f"The method {leader} reaches {area}."
    if is_best:
        return f"The method {leader} is the best ({area})."
    return f"The method {leader} leads ({area}), but is not shown to be the best."


def _joint_headline(tables: Tables, tested: pd.DataFrame) -> str:
    """An AUC stands here only if all the datasets ask one question."""
    shown, confounded = (tested[tested["finding"] == finding] for finding in ("signal", "confounded"))
    among, sentences = f"{len(shown)} of {counted(len(tested), 'dataset')}", []
    if len(confounded):
        sentences.append(f"The result is confounded with batches in {some(confounded['dataset'])}.")
    if shown.empty and len(confounded) < len(tested):
        sentences.append(f"No signal was shown in {'the rest' if sentences else 'any dataset'}.")
    elif shown["p_bh"].min() > ALPHA:
        sentences.insert(0, f"A signal was shown in only {among}, which luck could explain.")
    elif len(shown):
        sentences.insert(0, f"There is a signal in {among}.")
        for family in tables["families"].itertuples():
            if family.n_datasets == len(tested) and confounded.empty:
                area, has_rivals = (
                    f"mean AUC {family.leader_auc:.2f}",
                    tables.on_genes["method"].nunique() > 1,
                )
                sentences.append(_standing(family.leader, area, has_rivals, family.is_best))
    return " ".join(sentences)


def decide(tables: Tables) -> Verdict:
    signal = tables["signal"]
    tested = signal[~signal["optimistic"]]
    if tested.empty:
        headline = "No verdict: the genes were chosen using the labels, so every result is optimistic."
    elif len(signal) == 1:
        headline = _single_headline(tables, next(tested.itertuples()))
    else:
        headline = _joint_headline(tables, tested)
    by_question = {question: list(answer(tables)) for question, answer in answers.QUESTIONS.items()}
    return Verdict(
        f"{headline} {cohorts.headline(tables)}".rstrip(),
        {row.dataset: _dataset_sentence(row) for row in signal.itertuples()},
        {question: lines for question, lines in by_question.items() if lines},
        list(cautions(tables)),
    )
