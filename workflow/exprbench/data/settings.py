"""A dataset's config block: what it asks for, and the faults that show without opening a file."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exprbench.data.cells import fold, value_keys
from exprbench.data.geo.addresses import geo_files
from exprbench.data.locations import FileRef
from exprbench.errors import InputError

Spec = Mapping[str, Any]

FILE_KEYS = ("expression", "samples", "annotation")
NORMALISE_KEYS = ("values", "normalise")
DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}

_ONLY_FOR = {
    "samples_in": ["expression"],
    "sample_names": ["expression"],
    "fields": ["expression"],
    "match": ["samples", "annotation"],
    "symbol_column": ["annotation"],
}


@dataclass(frozen=True)
class ClassSpec:
    """The values that make up a class, and its name if the user gave one."""

    name: str | None
    values: list[Any]


def as_list(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def file_options(ref: FileRef) -> Mapping[str, Any]:
    return {"path": ref} if isinstance(ref, str) else ref


def load_settings(spec: Spec) -> dict[str, Any]:
    return {key: value for key, value in spec.items() if key not in NORMALISE_KEYS}


def normalise_settings(spec: Spec) -> dict[str, Any]:
    return {key: value for key, value in spec.items() if key in (*NORMALISE_KEYS, "scored_only")}


def input_files(spec: Spec) -> dict[str, FileRef]:
    """Return every file that loading reads, by role."""
    files = {role: spec[role] for role in FILE_KEYS if role in spec}
    if "geo" in spec:
        files |= {f"geo_{role}": address for role, address in geo_files(spec).items()}
    return files


def class_specs(label: Spec) -> list[ClassSpec]:
    """Return the classes, the negative one first. For an outcome, their values are the event field's."""
    if "classes" in label:
        entries = label["classes"]
    else:
        entries = [label.get("negative", [0, False]), label.get("positive", [1, True])]
    specs = []
    for entry in entries:
        name, values = next(iter(entry.items())) if isinstance(entry, Mapping) else (None, entry)
        if isinstance(name, bool):
            name = "yes" if name else "no"
        specs.append(ClassSpec(None if name is None else str(name), as_list(values)))
    return specs


def horizon_in_unit(label: Spec) -> float:
    """Return an outcome's horizon in the unit of its time field."""
    written = re.fullmatch(r"([\d.]+) *([a-z]+?)s?", str(label["horizon"]))
    if not written:
        return float(label["horizon"])
    return round(float(written[1]) * DAYS[f"{written[2]}s"] / DAYS[label["unit"]], 9)


def fields_used(spec: Spec) -> list[str]:
    """Return the sample fields that the block expects to find in its files."""
    label = spec["label"] if isinstance(spec.get("label"), Mapping) else {}
    derived = spec.get("derive", {})
    names = [label.get("field"), label.get("event"), label.get("time"), spec.get("group"), spec.get("batch")]
    names += [*spec.get("keep", {}), *spec.get("drop", {}), *(rule["from"] for rule in derived.values())]
    return [str(name) for name in names if name is not None and name not in derived]


def check_dataset(name: str, spec: Spec) -> None:
    """Raise InputError if the keys of a block that fits the schema contradict each other."""
    try:
        _check_files(spec)
        _check_patterns(spec)
        if isinstance(spec.get("label"), Mapping):
            _check_label_keys(spec["label"])
            _check_classes(spec["label"])
        steps = spec.get("normalise", {})
        if steps.get("floor", 0) >= steps.get("ceiling", float("inf")):
            raise InputError("normalise.floor must be below normalise.ceiling.")
    except InputError as error:
        raise InputError(f"Dataset '{name}': {error}") from None


def _check_files(spec: Spec) -> None:
    if "geo" not in spec and "expression" not in spec:
        raise InputError("give `geo:` with an accession, or `expression:` with a file.")
    for key in ("platform", "unpack", "series_table", "sha256"):
        if key in spec and "geo" not in spec:
            raise InputError(f"`{key}` goes with `geo`. See docs/data.md for the options of your own files.")
    for role in FILE_KEYS:
        if role not in spec:
            continue
        options = file_options(spec[role])
        if ("path" in options) == ("url" in options):
            raise InputError(f"`{role}` needs either `path` or `url`.")
        for key, roles in _ONLY_FOR.items():
            if key in options and role not in roles:
                raise InputError(f"`{key}` has no meaning under `{role}`. Put it under `{roles[0]}`.")
        try:
            codecs.lookup(options.get("encoding", "utf-8"))
        except LookupError:
            raise InputError(f"{role}.encoding is unknown. Try cp1252 or utf-16.") from None


def _check_patterns(spec: Spec) -> None:
    for field, rule in spec.get("derive", {}).items():
        try:
            re.compile(rule["pattern"])
        except re.error as error:
            raise InputError(f"derive.{field}.pattern is not a regular expression: {error}.") from None


def _check_label_keys(label: Spec) -> None:
    if ("positive" in label) != ("negative" in label):
        raise InputError("give both label.positive and label.negative.")
    if not label.keys() & {"event", "time", "unit", "horizon"}:
        if "field" not in label:
            raise InputError("`label` needs `field`. Leave `label` out to see the dataset's fields.")
        if ("classes" in label) == ("positive" in label):
            raise InputError(
                "`label` needs either `positive` and `negative`, or `classes`. "
                "Leave `label` out to see the values of each field."
            )
        return
    if not {"event", "time", "horizon"} <= label.keys() or label.keys() & {"field", "classes"}:
        raise InputError("an outcome label has `event`, `time` and `horizon`, and no `field` or `classes`.")
    if isinstance(label["horizon"], str) and "unit" not in label:
        raise InputError(f"with a horizon of {label['horizon']}, give the time field's unit as label.unit.")
    if "positive" not in label and "cens" in fold(label["event"]):
        raise InputError(
            f"in a field named '{label['event']}', 1 may mean the event or its absence. "
            "Give the event's value as label.positive and the other as label.negative."
        )


def _check_classes(label: Spec) -> None:
    classes = class_specs(label)
    names = [fold(each.name) for each in classes if each.name is not None]
    if any(not name for name in names):
        raise InputError("a class has an empty name.")
    lists = [each.values for each in classes] + [as_list(label.get(k, [])) for k in ("ignore", "unlabelled")]
    taken: set[str] = set()
    for values in lists:
        for value in values:
            if value_keys([value]) & taken:
                raise InputError(f"the value '{value}' has two meanings in `label`. List it once.")
        taken |= value_keys(values)
