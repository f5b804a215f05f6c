"""A checked config, and the questions that the rules ask of it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from itertools import combinations
from typing import Any

from exprbench.config.methods import expand
from exprbench.config.published import Claim
from exprbench.config.reduced import without_datasets
from exprbench.config.schema import validated
from exprbench.data.locations import FileRef, local_path
from exprbench.data.settings import input_files
from exprbench.discovery.files import kdvs_files
from exprbench.methods.rule_learning.parameters import MODULE_PARAMETERS, RULE_PARAMETERS
from exprbench.methods.variant import Variant
from exprbench.ontology.files import go_files

_NOT_ABOUT_DATA = ("family", "prefiltered", "optional")


def _settings_id(settings: Mapping[str, Any]) -> str:
    return sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8] if settings else "default"


class Experiment:
    """The config with its defaults. `exprbench.config.checks` looks for faults beyond the schema's.

    Given the `unavailable` datasets, each with its reason, it is the experiment that can run without them.
    """

    def __init__(self, config: Mapping[str, Any], unavailable: Mapping[str, str] | None = None) -> None:
        self.config = validated(config)
        self.claims: list[Claim] = []  # from the file `published_figures`
        self.unavailable = dict(unavailable or {})
        if unavailable is not None:
            self.config = without_datasets(self.config, unavailable)
        self.name: str = self.config["name"]
        self.datasets: dict[str, dict[str, Any]] = self.config["datasets"]
        self.listed = [
            (variant, block.get("targets") if isinstance(block, dict) else None)
            for block in self.config["methods"]
            for variant in expand(block, self.config)
        ]
        self.methods = {variant.id: variant for variant, _ in self.listed}
        self.lenders = {name for variant in self.methods.values() for name in variant.borrows}
        for name in ({job["to"] for job in self.config["apply"]} | self.lenders) & self.datasets.keys():
            self.datasets[name].setdefault("label", "none")
        self.labelled = [name for name, spec in self.datasets.items() if spec.get("label") != "none"]
        self.targets: list[str] = self.config.get("targets", self.labelled)

    @cached_property
    def runs(self) -> list[tuple[str, str]]:
        """Every (dataset, method) to cross-validate."""
        return [
            (dataset, variant.id)
            for dataset in self.targets
            for variant, only in self.listed
            if only is None or dataset in only
        ]

    @property
    def applied(self) -> list[tuple[str, str, str]]:
        """Every (training dataset, cohort, method) of `apply`."""
        return [
            (job["train"], job["to"], variant.id)
            for job in self.config["apply"]
            for variant, only in self.listed
            if (only is None or job["train"] in only) and variant.id in job.get("methods", self.methods)
        ]

    def apply_normalisation(self, train: str, to: str) -> str:
        return next(
            job["normalisation"] for job in self.config["apply"] if (job["train"], job["to"]) == (train, to)
        )

    @property
    def module_runs(self) -> list[tuple[str, str, str]]:
        """The (dataset, method, settings id) of each run that uses modules built from GO."""
        return [
            (dataset, method, self.settings_id(method, "modules"))
            for dataset, method in self.runs
            if "modules" in self.methods[method].inputs
            and self.sources(dataset)
            and "gmt" not in self.go_paths
        ]

    @property
    def used(self) -> list[str]:
        """The datasets that some job reads."""
        needed = {
            *self.targets,
            *self.lenders,
            *(name for job in self.config["apply"] for name in (job["train"], job["to"])),
        }
        needed |= {source for name in needed for source in self.sources(name)}
        return [name for name in self.datasets if name in needed]

    @property
    def comparisons(self) -> list[list[str]]:
        return self.config.get("comparisons", [list(pair) for pair in combinations(self.methods, 2)])

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """Each family's labelled datasets, sorted so that their order in the config changes nothing."""
        families: dict[str, list[str]] = {}
        for name in sorted(self.labelled):
            if family := self.family(name):
                families.setdefault(family, []).append(name)
        return families

    def family(self, dataset: str) -> str | None:
        return self.datasets[dataset].get("family")

    def sources(self, dataset: str) -> list[str]:
        return [name for name in self.families.get(self.family(dataset) or "", []) if name != dataset]

    def data_spec(self, dataset: str) -> dict[str, Any]:
        spec = {key: value for key, value in self.datasets[dataset].items() if key not in _NOT_ABOUT_DATA}
        scored, trained = ({job[role] for job in self.config["apply"]} for role in ("to", "train"))
        return spec | ({"scored_only": True} if dataset in scored - trained - set(self.targets) else {})

    @cached_property
    def go_paths(self) -> dict[str, str]:
        """The local files `ontology` and `annotations`, and `gmt` if the user gave gene sets."""
        return {role: local_path(ref) for role, ref in self._go_refs().items()}

    def _go_refs(self) -> dict[str, FileRef]:
        return go_files(self.config) | (
            {"gmt": self.config["gene_sets"]} if "gene_sets" in self.config else {}
        )

    def file_refs(self) -> Iterator[FileRef]:
        """Yield every file that the config names."""
        yield from self._go_refs().values()
        yield from kdvs_files(self.config)
        for name in self.used:
            yield from input_files(self.datasets[name]).values()

    def settings_id(self, method: str, step: str) -> str:
        """Name the method's settings for the step "source_rules" or "modules"; equal settings share a job."""
        return _settings_id(self._step_settings(self.methods[method], step))

    def settings(self, settings_id: str, step: str) -> dict[str, Any]:
        return self._all_settings(self.methods.values(), step)[settings_id]

    def _all_settings(self, variants: Iterable[Variant], step: str) -> dict[str, dict[str, Any]]:
        found = (self._step_settings(variant, step) for variant in variants if step in variant.entry.inputs)
        return {_settings_id(settings): settings for settings in found}

    def rule_settings_id(self, module_settings_id: str) -> str:
        """Name the source rules that some modules are built from."""
        return _settings_id(_only(self.settings(module_settings_id, "modules"), RULE_PARAMETERS))

    @staticmethod
    def _step_settings(variant: Variant, step: str) -> dict[str, Any]:
        return _only(variant.params, RULE_PARAMETERS + (MODULE_PARAMETERS if step == "modules" else ()))


def _only(params: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: params[name] for name in names if name in params}
