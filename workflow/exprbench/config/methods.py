"""Read the config's `methods` list."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from exprbench.config.schema import read_exponents
from exprbench.errors import InputError, suggest
from exprbench.methods.entry import Entry
from exprbench.methods.registry import REGISTRY
from exprbench.methods.variant import Variant

# Ends the id of the second variant under `protocol: both`.
AS_PUBLISHED = "_published"


def _entry(block: dict[str, Any]) -> Entry:
    name = block["method"]
    if name not in REGISTRY and "." not in name:
        raise InputError(
            f"methods: unknown method '{name}'. {suggest(name, REGISTRY)} "
            "Or give a classifier's import path, such as sklearn.svm.NuSVC."
        )
    entry = REGISTRY.get(name) or Entry(name, name.rpartition(".")[2])
    return replace(entry, **{key: block[key] for key in ("scale", "level") if key in block})


def _as_name(value: Any) -> str:
    return "".join(c if c.isascii() and (c.isalnum() or c in ".-") else "_" for c in str(value)).strip("_")


def expand(block: str | dict[str, Any], config: dict[str, Any]) -> Iterator[Variant]:
    """Yield the variants that one item stands for: one per point of its `grid` and protocol."""
    block = {"method": block} if isinstance(block, str) else block
    entry, grid = _entry(block), read_exponents(block.get("grid", {}))
    protocol, unlabelled = block.get("protocol", config["protocol"]), block.get("unlabelled", {})
    for values in product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        suffix = "".join(f"_{_as_name(key)}-{_as_name(value)}" for key, value in point.items())
        params = read_exponents(block.get("params", {})) | point
        variant = Variant(
            id=block.get("id", block["method"].rpartition(".")[2]) + suffix,
            entry=entry,
            train_per_class=params.pop(
                "train_per_class", block.get("train_per_class", config["cv"]["train_per_class"])
            ),
            params=dict(sorted(params.items())),
            select=block.get("select"),
            merge=block.get("merge"),
            borrows=sorted(unlabelled.get("from", [])),
            uses_leftover=unlabelled.get("leftover", False),
            dataset_params=read_exponents(block.get("dataset_params", {})),
        )
        if protocol != "published":
            yield variant
        if protocol != "honest":
            yield replace(
                variant,
                id=variant.id + (AS_PUBLISHED if protocol == "both" else ""),
                protocol="published",
                params=dict(sorted((params | read_exponents(block.get("published_params", {}))).items())),
            )


def check_steps(variant: Variant) -> None:
    """Refuse steps that would do nothing, or that the method cannot use."""
    place, entry = f"methods: {variant.id}", variant.entry
    if variant.select and not variant.select.keys() & {"p", "fdr", "top"}:
        raise InputError(f"{place}: `select` needs a limit: `p`, `fdr` or `top`.")
    if (variant.merge or variant.selects_with_sources) and entry.level == "probes":
        raise InputError(f"{place}: studies are matched by gene, so add `level: genes`.")
    if variant.merge and {"sources", "source_rules"} & set(entry.inputs):
        raise InputError(f"{place}: this method already learns from the sources, so remove `merge`.")
    if variant.dataset_params and "source_rules" in entry.inputs:
        raise InputError(f"{place}: its targets share their sources' rules, so it takes no `dataset_params`.")
    if (variant.borrows or variant.uses_leftover) and "unlabelled" not in entry.inputs:
        able = ", ".join(name for name, other in REGISTRY.items() if "unlabelled" in other.inputs)
        raise InputError(f"{place}: this method cannot use `unlabelled` samples. These can: {able}.")


def check_parameters(variant: Variant) -> None:
    """Ask the estimator itself about the parameters. That takes a second, so defaults are trusted."""
    place, entry = f"methods: {variant.id}", variant.entry
    if not isinstance(variant.train_per_class, int | None) or (variant.train_per_class or 2) < 2:
        raise InputError(f"{place}: train_per_class must be a whole number, at least 2.")
    if not variant.params and entry.module.startswith("exprbench."):
        return
    try:
        estimator = entry.load()()
    except (ImportError, AttributeError, TypeError) as error:
        raise InputError(f"{place}: cannot build {entry.estimator}: {error}") from None
    scores = any(hasattr(type(estimator), name) for name in ("decision_function", "predict_proba"))
    if not scores or not hasattr(estimator, "get_params"):
        raise InputError(
            f"{place}: {entry.estimator} is not a scikit-learn classifier "
            "with decision_function or predict_proba."
        )
    known = [name for name in estimator.get_params() if name not in entry.inputs]
    for name in variant.params:
        if name not in known:
            raise InputError(f"{place}: unknown parameter '{name}'. {suggest(name, known)}")
    try:
        estimator.set_params(**variant.params)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
