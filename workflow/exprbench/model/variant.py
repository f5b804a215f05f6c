"""A method as one experiment configures it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from exprbench.config.experiment import Config
from exprbench.config.files import FileSettings
from exprbench.config.methods import MethodSettings, Protocol, SelectSettings, ThresholdSettings
from exprbench.errors import InputError, suggest
from exprbench.methods.entry import Entry
from exprbench.methods.registry import REGISTRY

# Ends the id of the second variant under `protocol: both`.
AS_PUBLISHED = "_published"


@dataclass(frozen=True)
class Variant:
    """A registry entry with its id in the tables, its parameters and the steps before it."""

    id: str
    entry: Entry
    params: dict[str, Any] = field(default_factory=dict)
    protocol: Protocol = "honest"
    train_per_class: int | None = None
    select: SelectSettings | None = None
    merge: str | None = None  # "combat" or "zscore"
    unlabelled_from: tuple[str, ...] = ()  # datasets whose samples serve as unlabelled ones
    uses_leftover: bool = False  # so do the training samples that `train_per_class` leaves out
    dataset_params: dict[str, dict[str, Any]] = field(default_factory=dict)
    tune: dict[str, list[Any]] = field(default_factory=dict)  # parameters, and keys such as "select.top"
    genes: tuple[str, ...] | FileSettings | None = None  # the only ones that it may use
    covariates: bool = False  # whether they are joined with its score
    adjust_batches: bool = False
    from_grid: bool = False
    probabilities: bool = True
    threshold: ThresholdSettings | None = None
    save_model: bool = False  # even a large one
    ranks_only: bool = False  # its decisions will not be used
    template: Any = None  # a classifier that was handed over in Python, to be cloned

    def on(self, dataset: str) -> "Variant":
        """Return the variant as it is fitted on one dataset."""
        return replace(self, params=self.params | self.dataset_params.get(dataset, {}), dataset_params={})

    def at(self, point: Mapping[str, Any]) -> "Variant":
        """Return the variant with the values of one point of `tune`."""
        steps = {
            key.removeprefix("select."): value for key, value in point.items() if key.startswith("select.")
        }
        params = {key: value for key, value in point.items() if not key.startswith("select.")}
        select = self.select
        if steps:
            select = SelectSettings.of((dict(select) if select else {"test": "moderated_t"}) | steps)
        return replace(self, params=self.params | params, select=select, tune={})

    def for_ranking(self) -> "Variant":
        """Return the variant without the inner fits that serve only decisions and probabilities."""
        return replace(self, probabilities=False, threshold=None, ranks_only=True)

    @property
    def selects_with_sources(self) -> bool:
        return self.select is not None and self.select.test == "aw_fisher"

    @property
    def uses_sources(self) -> bool:
        return bool(self.merge) or self.selects_with_sources or "sources" in self.entry.uses

    @property
    def uses_covariates(self) -> bool:
        return self.covariates or self.entry.level == "covariates"

    @property
    def chooses_genes(self) -> bool:
        return self.entry.level != "covariates" and not self.entry.fixed_genes

    def blank_estimator(self) -> Any:
        """Return the estimator before this variant's parameters are set."""
        from sklearn.base import clone  # here, as planning must stay fast

        return self.entry.load()() if self.template is None else clone(self.template)


def _entry(settings: MethodSettings) -> Entry:
    name = settings.method
    if not isinstance(name, str):
        name = f"{type(name).__module__}.{type(name).__name__}"
    if name not in REGISTRY and "." not in name:
        raise InputError(
            f"methods: unknown method '{name}'. {suggest(name, REGISTRY)} "
            "Or give a classifier's import path, such as sklearn.svm.NuSVC."
        )
    ours = (entry for entry in REGISTRY.values() if entry.estimator == name)
    entry = REGISTRY.get(name) or next(ours, Entry(name, name.rpartition(".")[2]))
    return replace(entry, scale=settings.scale or entry.scale, level=settings.level or entry.level)


def _as_name(value: Any) -> str:
    return "".join(c if c.isascii() and (c.isalnum() or c in ".-") else "_" for c in str(value)).strip("_")


def variants(settings: MethodSettings, config: Config) -> Iterator[Variant]:
    """Yield what one item of `methods` stands for: a variant per point of its `grid`, and per protocol."""
    entry, protocol = _entry(settings), settings.protocol or config.protocol
    threshold = settings.threshold or config.threshold
    is_named = isinstance(settings.method, str)
    stem = settings.id or (settings.method if is_named else entry.estimator).rpartition(".")[2]
    for values in product(*settings.grid.values()):
        point = dict(zip(settings.grid, values, strict=True))
        params = settings.params | point
        variant = Variant(
            id=stem + "".join(f"_{_as_name(key)}-{_as_name(value)}" for key, value in point.items()),
            entry=entry,
            train_per_class=params.pop(
                "train_per_class", settings.train_per_class or config.cv.train_per_class
            ),
            params=dict(sorted(params.items())),
            select=settings.select,
            merge=settings.merge,
            unlabelled_from=tuple(sorted(settings.unlabelled.datasets)),
            uses_leftover=settings.unlabelled.leftover,
            dataset_params=settings.dataset_params,
            tune=settings.tune,
            genes=tuple(map(str, settings.genes)) if isinstance(settings.genes, list) else settings.genes,
            covariates=settings.covariates,
            adjust_batches=settings.adjust_batches,
            from_grid=any(
                len(values) > 1 for key, values in settings.grid.items() if key != "train_per_class"
            ),
            probabilities=config.probabilities or threshold is not None,
            threshold=threshold,
            save_model=settings.save_model,
            template=None if is_named else settings.method,
        )
        if protocol != "published":
            yield variant
        if protocol != "honest":
            yield replace(
                variant,
                id=variant.id + (AS_PUBLISHED if protocol == "both" else ""),
                protocol="published",
                params=dict(sorted((params | settings.published_params).items())),
            )
