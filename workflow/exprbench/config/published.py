"""Read the table of published figures that a config names, and check it before any job starts."""

import csv
import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from exprbench.errors import InputError, suggest

_COHORT_METRICS = ("auc", "accuracy", "balanced_accuracy", "mcc")
_METHOD_METRICS = (*_COHORT_METRICS, "n_features", "n_rules", "se_hanley_mcneil", "p")
KDVS_METRICS = ("terms", "genes", "term_coverage", "gene_coverage", "signature_error")
_KDVS_ROUTES = ("BP", "MF", "CC", "enrichment")
_REQUIRED = ("dataset", "method", "metric", "published")


class Claim(NamedTuple):
    """One row. `published` stays as the paper printed it, and is empty where it was not recovered."""

    dataset: str
    method: str
    metric: str
    published: str
    train: str = ""  # the dataset of an `apply`
    baseline: str = ""  # makes the figure a gain in per cent, or the test of a pair
    note: str = ""


def locate(name: str, config_files: Sequence[str | Path]) -> Path:
    """Look beside the config files, so that a config and its figures can be run from anywhere."""
    places = [*(Path(file).parent / name for file in reversed(config_files)), Path(name)]
    for place in places:
        if place.is_file():
            return place
    raise InputError(f"published_figures: there is no file {places[0]}.")


def read_claims(path: Path) -> list[Claim]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as that, with tabs between cells.") from None
    rows = [
        [cell.strip() for cell in row] for row in csv.reader(lines, delimiter="\t") if "".join(row).strip()
    ]
    header = rows[0] if rows else []
    if not set(_REQUIRED) <= set(header):
        raise InputError(f"{path} needs the columns {', '.join(_REQUIRED)}, with tabs between them.")
    for column in filter(None, header):
        if column not in Claim._fields:
            raise InputError(f"{path}: unknown column '{column}'. {suggest(column, Claim._fields)}")
    named = (dict(zip(header, row, strict=False)) for row in rows[1:])
    return [Claim(*(cells.get(column, "") for column in Claim._fields)) for cells in named]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def check_claims(claims: Sequence[Claim], datasets: Collection[str], methods: Collection[str]) -> None:
    for row, claim in enumerate(claims, 2):
        place, is_kdvs = f"published_figures, row {row}", claim.metric in KDVS_METRICS
        choices: dict[str, Collection[str]] = {
            "metric": _COHORT_METRICS if claim.train else _METHOD_METRICS + KDVS_METRICS,
            "dataset": datasets,
            "train": datasets,
            "method": _KDVS_ROUTES if is_kdvs else methods,
            "baseline": _KDVS_ROUTES if is_kdvs else methods,
        }
        for column, known in choices.items():
            value = getattr(claim, column)
            if value not in known and (value or column in _REQUIRED):
                raise InputError(f"{place}: '{value}' is not allowed as `{column}`. {suggest(value, known)}")
        if claim.metric == "p" and not claim.baseline:
            raise InputError(f"{place}: the metric p needs a `baseline` to test against.")
        if claim.published and not _is_number(claim.published):
            raise InputError(
                f"{place}: '{claim.published}' is not a number such as 0.85. Put words in `note`."
            )
