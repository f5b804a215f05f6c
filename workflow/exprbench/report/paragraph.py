"""A methods paragraph that says what this run did, and its references."""

from collections.abc import Iterator, Mapping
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
    plain = Variant(variant.id, variant.entry).to_dict()
    changed = {
        key: value for key, value in variant.to_dict().items() if value != plain[key] and key != "params"
    }
    return "; ".join(f"{key} = {value}" for key, value in (variant.params | changed).items())


def _span(numbers: list[int]) -> str:
    return f"{min(numbers):,}" if min(numbers) == max(numbers) else f"{min(numbers):,} to {max(numbers):,}"


def _data(run: Run) -> Iterator[str]:
    records = {name: run.dataset(name).record for name in run.targets}
    sizes = _span([sum(record["class_counts"].values()) for record in records.values()])
    genes = _span([record["genes"] for record in records.values()])
    yield f"We analysed {counted(len(records), 'dataset')} ({listed(records)}) of {sizes} labelled samples and {genes} genes."
    for key, step in (("logged", "log-transformed"), ("quantile_normalised", "quantile-normalised")):
        if names := [name for name, record in records.items() if record[key]]:
            where = "" if len(names) == len(records) else f" in {listed(names)}"
            yield f"Values were {step}{where}."


def _scheme(run: Run) -> str:
    cv, folds = run.config["cv"], run.table("fold_auc")
    if cv["scheme"] == "loo":
        return "leave-one-out cross-validation, with the AUC taken from held-out sets of one sample or group per class"
    if cv["scheme"] == "5x2":
        return "stratified 5x2 cross-validation"
    # Small datasets get fewer folds and more repeats than the config says.
    used = folds.groupby("dataset")[["fold", "repeat"]].max()
    return f"stratified cross-validation (folds: {_span(list(used['fold']))}; repeats: {_span(list(used['repeat']))})"


def _design(run: Run, variants: list[Variant]) -> Iterator[str]:
    titles = list(
        dict.fromkeys(
            variant.entry.title
            + (f" ({variant.entry.reference.rpartition(', ')[0]})" if variant.entry.reference else "")
            for variant in variants
        )
    )
    yield f"The {'classifiers were' if len(titles) > 1 else 'classifier was'}: {'; '.join(titles)}."
    yield f"Performance was estimated by {_scheme(run)}, with seed {run.config['cv']['seed']} and the same folds for every method."
    yield (
        "Near-duplicate samples"
        + ", and samples of one group,"
        * any("group" in run.experiment.datasets[name] for name in run.targets)
        + " shared a fold."
    )
    if any(len(run.dataset(name).classes) > 2 for name in run.targets):
        yield "With more than two classes, each was scored against the rest and the AUCs were averaged."
    if sizes := [variant.train_per_class for variant in variants if variant.train_per_class]:
        yield f"Training sets were cut to {_span(sizes)} samples per class{'' if len(sizes) == len(variants) else ' for some methods'}."
    if len(run.honest):
        lead = f"Except for figures marked {MARK}, every" if run.fitted["optimistic"].any() else "Every"
        yield f"{lead} step that uses labels was fitted within the training fold, and the AUC is the mean over test folds."
    if published := [variant.id for variant in variants if variant.protocol == "published"]:
        pooled = ", with leave-one-out scores pooled (standard error after Hanley and McNeil 1982)" * (
            run.config["cv"]["scheme"] == "loo"
        )
        yield f"The figures of {listed(published)} follow the published protocol{pooled}, which can let test labels in, and are marked as optimistic ({MARK})."
    if prefiltered := [name for name in run.targets if run.experiment.datasets[name]["prefiltered"]]:
        yield f"The genes of {listed(prefiltered)} had been chosen using all labels, so figures on them are optimistic ({MARK})."
    if any(map(borrows, variants)) and any(map(run.experiment.sources, run.targets)):
        yield "For transfer, the other datasets of a target's family served as sources, without any sample shared with the target."


def _tests(run: Run) -> Iterator[str]:
    has_pairs = len(run.table("within_dataset")) > 0
    if run.table("fold_auc").groupby(["dataset", "method", "part"]).size().max() > 1:
        how = (
            "the combined F test (Alpaydin 1999)"
            if run.config["cv"]["scheme"] == "5x2"
            else "the corrected resampled t test (Nadeau and Bengio 2003)"
        )
        yield f"Intervals and tests within a dataset use {how}."
    if run.fitted["method"].nunique() > 1:
        yield "Tests against chance are one-sided, with Bonferroni's correction for the number of methods."
    if len(run.targets) > 1:
        yield "Evidence against chance was combined over datasets by Stouffer's method."
        if (run.table("significance")["n"] > 1).any():
            has_pairs = True
            yield "Methods were compared across datasets by two-sided Wilcoxon signed-rank tests, with datasets that share samples averaged into one."
    if has_pairs:
        pairs = "the planned pairs" if "comparisons" in run.config else "all pairs"
        yield f"P-values between methods were adjusted over {pairs} (Benjamini and Hochberg 1995)."
    if "shuffled_labels" in run.config["analyses"]:
        yield f"Cross-validation was repeated on {counted(run.config['shuffled_labels']['shuffles'], 'permutation')} of the labels."


def methods_paragraph(run: Run, record: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Return the paragraph and its references. `record` is the run's provenance."""
    variants = [
        variant for variant in run.experiment.methods.values() if variant.id in set(run.fitted["method"])
    ]
    sentences = [*_data(run), *([*_design(run, variants), *_tests(run)] if variants else [])]
    if record["go_release"]:
        sentences.append(
            f"Gene functions came from the Gene Ontology (Ashburner et al. 2000), release {record['go_release']}."
        )
    versions = record["versions"]
    sentences.append(
        f"The analysis ran in exprbench {versions['exprbench']} on Snakemake {versions['snakemake']} (Mölder et al. 2021)."
    )
    paragraph = " ".join(sentences)
    references = {variant.entry.reference for variant in variants if variant.entry.reference}
    references |= {f"{name}, {place}" for name, place in _SOURCES.items() if name in paragraph}
    return paragraph, sorted(references)
