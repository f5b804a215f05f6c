"""A methods paragraph that says what this run did, and its references."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from exprbench.config.dataset import DatasetSettings
from exprbench.config.files import FileSettings
from exprbench.model.variant import Variant
from exprbench.prose import MARK, counted, listed
from exprbench.summary.summarise import Summary

_SOURCES = {
    "Nadeau and Bengio 2003": "Machine Learning 52:239",
    "Platt 1999": "Advances in Large Margin Classifiers, MIT Press",
    "Tibshirani and Efron 2002": "Statistical Applications in Genetics and Molecular Biology 1:1",
    "Johnson et al. 2007": "Biostatistics 8:118",
    "Alpaydin 1999": "Neural Computation 11:1885",
    "Newcombe 2006": "Statistics in Medicine 25:559",
    "Leiner et al. 2023": "JASA, doi:10.1080/01621459.2023.2270748",
    "Robinson and Oshlack 2010": "Genome Biology 11:R25",
    "Benjamini and Hochberg 1995": "Journal of the Royal Statistical Society B 57:289",
    "Ashburner et al. 2000": "Nature Genetics 25:25",
    "Gene Ontology Consortium 2026": "Nucleic Acids Research, doi:10.1093/nar/gkaf1292",
    "Mölder et al. 2021": "F1000Research 10:33",
}


def settings_of(variant: Variant) -> str:
    """Return what sets a variant apart from its method's defaults."""
    plain = vars(Variant(variant.id, variant.entry, variant.params))
    changed = {
        key: value
        for key, value in vars(variant).items()
        if key not in ("entry", "save_model", "from_grid") and value != plain[key]
    }
    if variant.select:
        changed["select"] = variant.select.model_dump(exclude_defaults=True)
    if isinstance(variant.genes, FileSettings):
        changed["genes"] = Path(variant.genes.location.partition("?")[0]).name
    if variant.threshold:
        changed["threshold"] = variant.threshold.model_dump(exclude_none=True)
    return "; ".join(f"{key} = {value}" for key, value in (variant.params | changed).items())


def _span(numbers: Iterable[int]) -> str:
    low, *_, high = sorted([*numbers] * 2)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _in_which(summary: Summary, names: list[str]) -> str:
    return "" if set(names) >= set(summary.tables.targets) else f" (in {listed(names)})"


def _data(summary: Summary) -> Iterator[str]:
    records = {name: summary.checks[name].record for name in summary.tables.targets}
    yield (
        f"We analysed {counted(len(records), 'dataset')} ({listed(records)}) of "
        f"{_span(sum(record['class_counts'].values()) for record in records.values())} labelled samples and "
        f"{_span(record['genes'] for record in records.values())} genes."
    )
    steps = {
        name: _preparation(record, summary.experiment.datasets[name]) for name, record in records.items()
    }
    for sentence in next(iter(steps.values())):
        if names := [name for name in steps if steps[name][sentence]]:
            yield f"{sentence}{_in_which(summary, names)}."


def _preparation(record: Mapping[str, Any], settings: DatasetSettings) -> dict[str, bool]:
    """Return each sentence on the values, and whether it holds for one dataset."""
    counts, tmm = record["values"] == "counts", settings.normalise.tmm
    from_ncbi = any(file["role"] == "geo_counts" for file in record["files"])
    return {
        "Read counts were those that NCBI computed for GEO with HISAT2 and featureCounts": from_ncbi,
        "Libraries were thinned to a common depth": "thinned" in record,
        "Counts were scaled per million": counts and not tmm,
        "Counts were scaled per million, with TMM factors (Robinson and Oshlack 2010)": counts and tmm,
        "Values were log-transformed": record["logged"],
        "Samples were quantile-normalised": record["quantile_normalised"],
        "Missing values were filled from the feature's values in other samples": record["imputed_cells"] > 0,
    }


def _methods(summary: Summary, variants: list[Variant]) -> Iterator[str]:
    by_paper: dict[str, list[str]] = {}
    for title, reference in dict.fromkeys((v.entry.title, v.entry.reference) for v in variants):
        by_paper.setdefault(reference.rpartition(", ")[0], []).append(_in_sentence(title))
    groups = (listed(titles) + (f" ({paper})" if paper else "") for paper, titles in by_paper.items())
    yield f"We evaluated these classifiers, as implemented in exprbench: {'; '.join(groups)}."
    if changed := [f"{variant.id} ({settings_of(variant)})" for variant in variants if settings_of(variant)]:
        yield f"Settings were the defaults, except for {listed(changed, most=6)}."
    if any(variant.uses_sources for variant in variants) and any(
        map(summary.experiment.sources, summary.tables.targets)
    ):
        yield (
            "For transfer, the other datasets of a target's family served as sources, "
            "without any sample that they share with the target."
        )


def _steps(variants: list[Variant]) -> Iterator[str]:
    if any(variant.tune for variant in variants):
        yield "Tuned settings were chosen by AUC in five inner folds of each training fold."
    if any(variant.covariates for variant in variants):
        yield (
            "Gene scores were joined with the clinical covariates by pre-validation (Tibshirani and Efron "
            "2002), and missing covariates were given their mean in the training fold."
        )
    if any(variant.adjust_batches for variant in variants):
        yield "Batches were adjusted by ComBat (Johnson et al. 2007), fitted on each training fold."


def _in_sentence(title: str) -> str:
    keeps_capital = not title.split()[0][1:].islower() or title.startswith("Gaussian")
    return title if keeps_capital else title[0].lower() + title[1:]


def _scheme(summary: Summary) -> str:
    if summary.experiment.config.cv.scheme == "loo":
        return "leave-one-out cross-validation (for the AUC, one sample or group of each class was left out)"
    if summary.experiment.config.cv.scheme == "5x2":
        return "stratified 5x2 cross-validation"
    # Small datasets get fewer folds and more repeats than the config says.
    used = summary.tables["fold_auc"].groupby("dataset")[["fold", "repeat"]].max()
    return f"stratified cross-validation (folds: {_span(used['fold'])}; repeats: {_span(used['repeat'])})"


def _design(summary: Summary, variants: list[Variant]) -> Iterator[str]:
    cv, specs = (
        summary.experiment.config.cv,
        {name: summary.experiment.datasets[name] for name in summary.tables.targets},
    )
    yield f"Performance was estimated by {_scheme(summary)}, with seed {cv.seed}."
    grouped = (
        ", and samples of one group,"
        if (summary.tables["data_checks"][["group_fields", "unnamed_groups"]].astype(bool)).any(axis=None)
        else ""
    )
    yield f"All methods had the same folds, and any near-duplicate samples{grouped} shared a fold."
    if inferred := list(summary.tables["data_checks"].query("groups_found > 0")["dataset"]):
        yield f"Groups were inferred from the likeness of the samples{_in_which(summary, inferred)}."
    if cv.hold_out_batches:
        yield "Declared batches were held out whole."
    if any(len(summary.checks[name].classes) > 2 for name in summary.tables.targets):
        yield "With more than two classes, each was scored against the rest and the AUCs were averaged."
    if len(summary.tables.honest):
        mixed = summary.tables.fitted["optimistic"].any()
        yield (
            f"{f'Except for results marked {MARK}, every' if mixed else 'Every'} step that learns from "
            "labels was fitted within the training fold, and the AUC is the mean over folds."
        )
    if any(variant.probabilities for variant in variants):
        yield (
            "Scores were turned into probabilities by a logistic curve (Platt 1999), fitted to held-out "
            "scores of the training samples."
        )
    if published := [variant.id for variant in variants if variant.protocol == "published"]:
        yield (
            f"The results of {listed(published)} follow the published protocol, which can let test labels "
            f"in, and are marked as optimistic ({MARK})."
        )
        if cv.scheme == "loo":
            yield "Their left-out scores were pooled into one AUC."
    if prefiltered := [name for name, spec in specs.items() if spec.prefiltered]:
        yield (
            f"The genes of {listed(prefiltered)} had been chosen using all labels, "
            f"so results on them are optimistic ({MARK})."
        )


def _tests(summary: Summary) -> Iterator[str]:
    signal = summary.tables["signal"]
    yield (
        "Each AUC's 95% interval is a score interval (Newcombe 2006), widened for the overlap between "
        "training sets and for the spread between folds."
    )
    if not signal["optimistic"].all():
        batches = list(signal.query("batch_fields != ''")["dataset"])
        yield (
            "Whether the classes differ was decided by one permutation test per dataset, which pools each "
            "gene's correlation with the class and keeps any groups whole"
            + (f", allowing for batches{_in_which(summary, batches)}." if batches else ".")
        )
    if summary.tables.on_genes.duplicated("dataset").any():
        yield "The highest AUC was corrected for its selection by data fission (Leiner et al. 2023)."
    if len(summary.tables["within_dataset"]):
        yield "Methods were compared within a dataset by " + (
            "the combined F test (Alpaydin 1999)."
            if summary.experiment.config.cv.scheme == "5x2"
            else "the corrected resampled t test (Nadeau and Bengio 2003)."
        )
    if tested_across := (summary.tables["significance"]["n"] > 1).any():
        yield (
            "Methods were compared across datasets by two-sided Wilcoxon signed-rank tests, "
            "with datasets that share samples averaged into one."
        )
    if tested_across or len(summary.tables["within_dataset"]):
        pairs = "the planned pairs" if summary.experiment.config.comparisons is not None else "all pairs"
        yield f"P-values between methods were adjusted over {pairs} (Benjamini and Hochberg 1995)."
    if "shuffled_labels" in summary.experiment.config.analyses:
        shuffles = counted(summary.experiment.config.shuffled_labels.shuffles, "permutation")
        yield f"Cross-validation was repeated on {shuffles} of the labels."


def methods_paragraph(summary: Summary, record: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Return the paragraph and its references. `record` is the run's provenance."""
    variants = [summary.experiment.methods[method] for method in summary.tables.fitted["method"].unique()]
    sentences = list(_data(summary))
    if variants:
        sentences += [
            *_methods(summary, variants),
            *_steps(variants),
            *_design(summary, variants),
            *_tests(summary),
        ]
    if release := record["go_release"]:
        papers = "Ashburner et al. 2000; Gene Ontology Consortium 2026"
        sentences.append(f"We used release {release} of the Gene Ontology ({papers}).")
    software = "The analysis ran in exprbench {exprbench}, which is built on Snakemake (Mölder et al. 2021)."
    paragraph = " ".join([*sentences, software.format(**record["versions"])])
    references = {variant.entry.reference for variant in variants if variant.entry.reference}
    references |= {f"{name}, {place}" for name, place in _SOURCES.items() if name in paragraph}
    return paragraph, sorted(references)
