"""The recipes for public studies in resources/catalogue, one file for each family."""

from collections.abc import Sequence
from typing import cast

from exprbench.config.base import Name, Settings, Text
from exprbench.config.dataset import DatasetSettings
from exprbench.config.label import LabelSettings
from exprbench.config.yaml_file import read_config
from exprbench.errors import InputError, suggest
from exprbench.paths import RESOURCES

ALL = "all"
FOLDER = RESOURCES / "catalogue"


class Family(Settings):
    """Studies of one question, with the same two classes."""

    question: Text
    caveats: Text | None = None
    left_out: dict[Name, Text] = {}  # studies whose recipe is unfinished, and why
    studies: dict[Name, DatasetSettings]

    @property
    def usable(self) -> dict[str, DatasetSettings]:
        return {study: recipe for study, recipe in self.studies.items() if study not in self.left_out}

    @property
    def classes(self) -> list[str]:
        """The negative class, and the positive one."""
        label = self._label(next(iter(self.studies)))
        return [each.name or str(each.values[0]) for each in label.class_values]

    def describe(self, study: str) -> list[str]:
        recipe = self.studies[study]
        lines = [
            ", ".join(f"{name}: {count}" for name, count in self._label(study).counts.items()),
            f"{recipe.credit} ({recipe.licence})",
            recipe.caveats,
            f"Left out. {self.left_out[study]}" if study in self.left_out else None,
        ]
        return [line for line in lines if line]

    def _label(self, study: str) -> LabelSettings:
        return cast(LabelSettings, self.studies[study].label)


def read_families(names: Sequence[str]) -> dict[str, Family]:
    """Return these families, or `all`, in alphabetical order."""
    files = {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}
    for name in names:
        if name != ALL and name not in files:
            raise InputError(f"catalogue: there is no family '{name}'. {suggest(name, [ALL, *files])}")
    return {name: Family.of(read_config(path)) for name, path in files.items() if {name, ALL} & set(names)}


def catalogue_datasets(names: Sequence[str]) -> dict[str, DatasetSettings]:
    """Return the usable studies of these families, as datasets named FAMILY.STUDY."""
    return {
        f"{name}.{study}": recipe.replace(
            family=name, caveats=" ".join(filter(None, [recipe.caveats, family.caveats])) or None
        )
        for name, family in read_families(names).items()
        for study, recipe in family.usable.items()
    }
