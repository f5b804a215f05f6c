"""A config with its methods looked up: who is a target, who a source, and what runs on what."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from exprbench.config.dataset import CREDIT_KEYS, NONE, DatasetSettings
from exprbench.config.experiment import Config
from exprbench.config.methods import MethodSettings
from exprbench.config.published import Claim
from exprbench.model.variant import Variant, variants


@dataclass(frozen=True)
class Experiment:
    config: Config
    claims: tuple[Claim, ...] = ()  # from the file `published_figures`
    unavailable: dict[str, str] = field(default_factory=dict)  # datasets that were left out, and why

    @property
    def name(self) -> str:
        return self.config.name

    @cached_property
    def listed(self) -> list[tuple[Variant, list[str] | None]]:
        """Each variant, and the only targets that it runs on if it is so limited."""
        methods = self.config.methods
        if any(each.covariates for each in methods) and "clinical" not in (each.method for each in methods):
            methods = [*methods, MethodSettings(method="clinical")]  # what the genes must add to
        return [(variant, each.targets) for each in methods for variant in variants(each, self.config)]

    @cached_property
    def methods(self) -> dict[str, Variant]:
        return {variant.id: variant for variant, _ in self.listed}

    @cached_property
    def _unlabelled_cohorts(self) -> set[str]:
        return {name for variant in self.methods.values() for name in variant.unlabelled_from}

    @cached_property
    def datasets(self) -> dict[str, DatasetSettings]:
        """What jobs are told. A dataset that is only scored, or lends unlabelled samples, needs no label."""
        may_lack = {job.to for job in self.config.apply} | self._unlabelled_cohorts
        return {
            name: settings.replace(
                label=NONE if name in may_lack and settings.label is None else settings.label,
                **dict.fromkeys(CREDIT_KEYS),
            )
            for name, settings in self.config.datasets.items()
        }

    @cached_property
    def labelled(self) -> list[str]:
        return [name for name, settings in self.datasets.items() if settings.label != NONE]

    @property
    def targets(self) -> list[str]:
        return self.labelled if self.config.targets is None else self.config.targets

    @cached_property
    def runs(self) -> list[tuple[str, str]]:
        """Every (dataset, method) to cross-validate."""
        return [
            (dataset, variant.id)
            for dataset in self.targets
            for variant, only in self.listed
            if only is None or dataset in only
        ]

    @cached_property
    def applied(self) -> list[tuple[str, str, str]]:
        """Every (training dataset, cohort, method) of `apply`."""
        return [
            (job.train, job.to, variant.id)
            for job in self.config.apply
            if job.train in self.datasets
            for variant, only in self.listed
            if (only is None or job.train in only) and variant.id in (job.methods or self.methods)
        ]

    @cached_property
    def ranked_cohorts(self) -> list[tuple[str, str]]:
        """Every (cohort, family) of `apply` where a whole family stands for the training dataset."""
        return [(job.to, job.train) for job in self.config.apply if job.train not in self.datasets]

    @cached_property
    def ranked(self) -> list[tuple[str, str]]:
        """Those, and each (study, family) that shows what to expect of them or that `analyses` asks for."""
        families = {family for _, family in self.ranked_cohorts}
        if "leave_one_study_out" in self.config.analyses:
            families |= {str(self.family(name)) for name in self.targets if self.sources(name)}
        left_out = [(name, family) for family in sorted(families) for name in self.families.get(family, [])]
        return list(dict.fromkeys(self.ranked_cohorts + left_out))

    @cached_property
    def used(self) -> list[str]:
        """The datasets that some job reads."""
        needed = {*self.targets, *self._unlabelled_cohorts}
        needed |= {name for job in self.config.apply for name in (job.train, job.to)} & set(self.datasets)
        needed |= {name for name, _ in self.ranked}
        needed |= {source for name in needed for source in self.sources(name)}
        return [name for name in self.datasets if name in needed]

    @property
    def comparisons(self) -> list[list[str]]:
        planned = self.config.comparisons
        return [list(pair) for pair in combinations(self.methods, 2)] if planned is None else planned

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """Each family's labelled datasets, sorted so that their order in the config changes nothing."""
        families: dict[str, list[str]] = {}
        for name in sorted(self.labelled):
            if family := self.family(name):
                families.setdefault(family, []).append(name)
        return families

    def family(self, dataset: str) -> str | None:
        return self.datasets[dataset].family

    def sources(self, dataset: str) -> list[str]:
        return [name for name in self.families.get(self.family(dataset) or "", []) if name != dataset]

    def is_scored_only(self, dataset: str) -> bool:
        scored = any(job.to == dataset for job in self.config.apply)
        trained = dataset in self.targets or any(job.train == dataset for job in self.config.apply)
        return (scored or self.datasets[dataset].scored_only) and not trained

    def is_optimistic(self, dataset: str, method: str) -> bool:
        """Whether test labels may have shaped the result."""
        return self.methods[method].protocol == "published" or self.datasets[dataset].prefiltered
