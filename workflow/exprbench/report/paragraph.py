"""A methods paragraph that says what this run did, and its references."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from exprbench.methods.variant import Variant
from exprbench.report.gain import borrows
from exprbench.report.run import Run
from exprbench.report.words import MARK, counted, listed

_SOURCES = {
    "Nadeau and Bengio 2003": "Machine Learning 52:239",
    "Alpaydin 1999": "Neural Computation 11:1885",
    "Hanley and McNeil 1982": "Radiology 143:29",
    "Benjamini and Hochberg 1995": "Journal of the Royal Statistical Society B 57:289",
    "Ashburner et al. 2000": "Nature Genetics 25:25",
    "Mölder et al. 2021": "F1000Research 10:33",
}


def settings_of(variant: Variant) -> str:
    """Return what sets a variant apart from its method's defaults."""
    plain = Variant(variant.id, variant.entry, variant.params).to_dict()
    changed = {key: value for key, value in variant.to_dict().items() if value != plain[key]}
    return "; ".join(f"{key} = {value}" for key, value in (variant.params | changed).items())


def _span(numbers: Iterable[int]) -> str:
    low, *_, high = sorted([*numbers] * 2)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _data(run: Run) -> Iterator[str]:
    records = {name: run.dataset(name).record for name in run.targets}
    yield (
        f"We analysed {counted(len(records), 'dataset')} ({listed(records)}) of "
        f"{_span(sum(record['class_counts'].values()) for record in records.values())} labelled samples and "
        f"{_span(record['genes'] for record in records.values())} genes."
    )
    for key, step in (("logged", "log-transformed"), ("quantile_normalised", "quantile-normalised")):
        if names := [name for name, record in records.items() if record[key]]:
            yield f"Values were {step}{'' if len(names) == len(records) else f' in {listed(names)}'}."


def _methods(run: Run, variants: list[Variant]) -> Iterator[str]:
    by_paper: dict[str, list[str]] = {}
    for title, reference in dict.fromkeys((v.entry.title, v.entry.reference) for v in variants):
        by_paper.setdefault(reference.rpartition(", ")[0], []).append(_in_sentence(title))
    groups = (listed(titles) + (f" ({paper})" if paper else "") for paper, titles in by_paper.items())
    yield f"We evaluated these classifiers, as implemented in exprbench: {'; '.join(groups)}."
    if changed := [f"{variant.id} ({settings_of(variant)})" for variant in variants if settings_of(variant)]:
        yield f"Settings were the defaults, except for {listed(changed, most=6)}."
    if any(map(borrows, variants)) and any(map(run.experiment.sources, run.targets)):
        yield (
            "For transfer, the other datasets of a target's family served as sources, "
            "without any sample that they share with the target."
        )


def _in_sentence(title: str) -> str:
    keeps_capital = not title.split()[0][1:].islower() or title.startswith("Gaussian")
    return title if keeps_capital else title[0].lower() + title[1:]


def _scheme(run: Run) -> str:
    if run.config["cv"]["scheme"] == "loo":
        return "leave-one-out cross-validation (for the AUC, one sample or group of each class was left out)"
    if run.config["cv"]["scheme"] == "5x2":
        return "stratified 5x2 cross-validation"
    # Small datasets get fewer folds and more repeats than the config says.
    used = run.table("fold_auc").groupby("dataset")[["fold", "repeat"]].max()
    return f"stratified cross-validation (folds: {_span(used['fold'])}; repeats: {_span(used['repeat'])})"


def _design(run: Run, variants: list[Variant]) -> Iterator[str]:
    cv, specs = run.config["cv"], {name: run.experiment.datasets[name] for name in run.targets}
    yield f"Performance was estimated by {_scheme(run)}, with seed {cv['seed']}."
    grouped = ", and samples of one group," if any("group" in spec for spec in specs.values()) else ""
    yield f"All methods had the same folds, and any near-duplicate samples{grouped} shared a fold."
    if any(len(run.dataset(name).classes) > 2 for name in run.targets):
        yield "With more than two classes, each was scored against the rest and the AUCs were averaged."
    if len(run.honest):
        yield (
            f"{f'Except for figures marked {MARK}, every' if run.fitted['optimistic'].any() else 'Every'} "
            "step that uses labels was fitted within the training fold, and the AUC is the mean over folds."
        )
    if published := [variant.id for variant in variants if variant.protocol == "published"]:
        yield (
            f"The figures of {listed(published)} follow the published protocol, which can let test labels "
            f"in, and are marked as optimistic ({MARK})."
        )
        if cv["scheme"] == "loo":
            yield "Their left-out scores were pooled, with a closed-form error (Hanley and McNeil 1982)."
    if prefiltered := [name for name, spec in specs.items() if spec["prefiltered"]]:
        yield (
            f"The genes of {listed(prefiltered)} had been chosen using all labels, "
            f"so figures on them are optimistic ({MARK})."
        )


def _tests(run: Run) -> Iterator[str]:
    if run.table("fold_auc").duplicated(["dataset", "method", "part"]).any():
        yield "Intervals and tests within a dataset use " + (
            "the combined F test (Alpaydin 1999)."
            if run.config["cv"]["scheme"] == "5x2"
            else "the corrected resampled t test (Nadeau and Bengio 2003)."
        )
    if run.fitted["method"].nunique() > 1:
        yield "Tests against chance are one-sided, with Bonferroni's correction for the number of methods."
    if len(run.targets) > 1:
        yield "Evidence against chance was combined over datasets by Stouffer's method."
    if tested_across := (run.table("significance")["n"] > 1).any():
        yield (
            "Methods were compared across datasets by two-sided Wilcoxon signed-rank tests, "
            "with datasets that share samples averaged into one."
        )
    if tested_across or len(run.table("within_dataset")):
        pairs = "the planned pairs" if "comparisons" in run.config else "all pairs"
        yield f"P-values between methods were adjusted over {pairs} (Benjamini and Hochberg 1995)."
    if "shuffled_labels" in run.config["analyses"]:
        shuffles = counted(run.config["shuffled_labels"]["shuffles"], "permutation")
        yield f"Cross-validation was repeated on {shuffles} of the labels."


def methods_paragraph(run: Run, record: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Return the paragraph and its references. `record` is the run's provenance."""
    variants = [run.experiment.methods[method] for method in run.fitted["method"].unique()]
    sentences = list(_data(run))
    if variants:
        sentences += [*_methods(run, variants), *_design(run, variants), *_tests(run)]
    if release := record["go_release"]:
        sentences.append(f"We used release {release} of the Gene Ontology (Ashburner et al. 2000).")
    software = "The analysis ran in exprbench {exprbench} on Snakemake {snakemake} (Mölder et al. 2021)."
    paragraph = " ".join([*sentences, software.format(**record["versions"])])
    references = {variant.entry.reference for variant in variants if variant.entry.reference}
    references |= {f"{name}, {place}" for name, place in _SOURCES.items() if name in paragraph}
    return paragraph, sorted(references)
