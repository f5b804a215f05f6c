"""A dataset's sample fields: finding one by name, deriving new ones, filtering, and showing them."""

import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from exprbench.arrays import Bools
from exprbench.config.dataset import DatasetSettings, DerivedField
from exprbench.data.cells import MISSING, column_key, folded, value_key, value_keys
from exprbench.data.record import Record
from exprbench.errors import InputError, suggest

_PACKED = re.compile(r";[^;:=]{1,60}[:=][^;]*;[^;:=]{1,60}[:=]")
_NEGATIVE = re.compile(r"(?i)normal|control|healthy|\b(no|non|neg|negative|false)\b|^0$")


def get_field(fields: pd.DataFrame, name: str, key: str) -> pd.Series:
    """Return the field that the config names under `key`, spelt exactly or else most nearly so."""
    for spelling in (str, folded, column_key):
        found = fields.loc[:, [spelling(column) == spelling(name) for column in fields.columns]]
        found = found.loc[:, ~found.T.duplicated().to_numpy()] if found.shape[1] > 1 else found
        if found.shape[1] > 1:
            raise InputError(f"{key}: {found.shape[1]} different fields are called '{name}'. Rename one.")
        if found.shape[1] == 1:
            return found.iloc[:, 0]
    advice = f"\n\n{label_advice(fields)}" if key == "label.field" else _unpack_advice(fields)
    raise InputError(f"{key}: there is no field '{name}'. {suggest(name, fields.columns)}{advice}")


def _unpack_advice(fields: pd.DataFrame) -> str:
    if "geo_accession" in fields and any(map(_PACKED.search, fields.to_numpy().ravel())):
        return " Some cells pack several fields. To split them, add `unpack: true` to the dataset."
    return ""


def matches(field: pd.Series, values: Iterable[Any]) -> Bools:
    """Mark the cells that equal one of the configured values."""
    return field.map(value_key).isin(value_keys(values)).to_numpy()


def is_missing(field: pd.Series) -> Bools:
    return field.map(folded).isin(MISSING).to_numpy()


def categories(field: pd.Series) -> pd.Series:
    """Return the field with one spelling of each value, and missing values marked as such."""
    spelling = field.groupby(field.map(value_key).to_numpy()).transform("min")
    return spelling.mask(is_missing(field)).astype("str")


def tidy_fields(fields: pd.DataFrame) -> pd.DataFrame:
    """Return the fields as `categories`, each under a name of its own, and without the samples' names."""
    tidy: dict[str, pd.Series] = {}
    for name, field in fields.items():
        while name in tidy:
            name = f"{name} (again)"
        if not field.index.equals(pd.Index(field)):
            tidy[str(name)] = categories(field)
    return pd.DataFrame(tidy, index=fields.index).rename_axis("sample")


def value_counts(field: pd.Series, most: int = 8) -> str:
    counts = categories(field).value_counts()
    shown = [f"'{str(value)[:100]}' ({count})" for value, count in counts.iloc[:most].items()]
    shown += [f"{len(counts) - most} more values"] if len(counts) > most else []
    shown += [f"missing ({missing})"] if (missing := is_missing(field).sum()) else []
    return ", ".join(shown)


def derive_fields(fields: pd.DataFrame, rules: dict[str, DerivedField]) -> pd.DataFrame:
    for name, rule in rules.items():
        origin = get_field(fields, rule.origin, f"derive.{name}.from")
        found = [re.search(rule.pattern, cell) for cell in origin]
        if not any(found):
            raise InputError(
                f"derive.{name}.pattern matches no value of its field: {value_counts(origin, 3)}."
            )
        cells = [(match[min(match.re.groups, 1)] or "").strip() if match else "" for match in found]
        fields = fields.drop(columns=str(name), errors="ignore")
        fields[str(name)] = pd.array(cells, "str")
    return fields


def filter_samples(fields: pd.DataFrame, settings: DatasetSettings, record: Record) -> Bools:
    """Mark the samples that pass `keep` and `drop`."""
    kept = np.ones(len(fields), dtype=bool)
    for key, filters in (("keep", settings.keep), ("drop", settings.drop)):
        for name, values in filters.items():
            field = get_field(fields, str(name), key)
            for value in values:
                if not matches(field, [value]).any():
                    raise InputError(
                        f"{key}: no sample has '{value}' in '{name}': {value_counts(field, 20)}."
                    )
            passes = matches(field, values) == (key == "keep")
            record.remove("sample", fields.index[kept & ~passes], f"`{key}` filter on {name}")
            kept &= passes
    if not kept.any():
        raise InputError("no sample passes `keep` and `drop`.")
    return kept


def label_advice(fields: pd.DataFrame) -> str:
    """Return a table of the fields that vary, and YAML for the one that looks most like a class."""
    columns = [fields.iloc[:, at] for at in range(fields.shape[1])]
    counted = [(field, categories(field).value_counts()) for field in columns]
    varying = [(field, counts) for field, counts in counted if len(counts) > 1]
    varying.sort(key=lambda pair: (len(pair[1]), -pair[1].min()))
    unlabelled = "For a dataset without labels, write `label: none`." + _unpack_advice(fields)
    lines = [f"  {field.name!s:<24}  {value_counts(field, 6 if c.max() > 1 else 2)}" for field, c in varying]
    table = "\n".join([f"  {'field':<24}  values (samples)", *lines[:60]])
    usable = [(field, counts) for field, counts in varying if len(counts) <= 20 and counts.iloc[1] > 1]
    if not usable:
        return (
            f"No field divides the samples into classes.\n\n{table}\n\nGive a `samples` table with a "
            f"column of classes, or cut them from a field with `derive`. {unlabelled}"
        )
    example = f"    label: {{{_label_yaml(*usable[0])}}}"
    return f"Its fields are:\n\n{table}\n\nChoose one and add it, for example:\n\n{example}\n\n{unlabelled}"


def _label_yaml(field: pd.Series, counts: pd.Series) -> str:
    def quoted(*texts: object) -> str:
        return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)

    values = sorted(counts.index[counts > 1], key=lambda value: not _NEGATIVE.search(value))
    if len(values) == 2:
        classes = f"positive: {quoted(values[1])}, negative: {quoted(values[0])}"
    else:
        classes = f"classes: [{quoted(*values)}]"
    rare = f", ignore: [{quoted(*counts.index[counts == 1])}]" if (counts == 1).any() else ""
    return f"field: {quoted(field.name)}, {classes}{rare}"
