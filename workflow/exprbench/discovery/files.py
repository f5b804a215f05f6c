"""The settings, inputs and outputs of the KDVS jobs. Imported while Snakemake parses, so it stays light."""

import math
from collections.abc import Mapping
from typing import Any

from exprbench.data.locations import FileRef

_TERMS = ("domains", "propagate", "min_size", "max_size")
_FIT = ("small_size", "small_terms", "outer_folds", "inner_folds", "taus", "mus", "lambdas", "ties")
_STEP_KEYS = {
    "score": (*_TERMS, *_FIT, "shuffles", "random_sets", "chunks"),
    "rank": (
        *(*_TERMS, *_FIT, "max_error", "max_fdr", "min_frequency"),
        *("clustering", "cluster_cut", "max_clustered"),
    ),
    "compare": (
        *(*_TERMS, *_FIT, "signature_folds", "signature_frequency"),
        *("enrichment_fdr", "enrichment_sets", "benchmark_genes"),
    ),
}

TERM_TABLES = (
    "summary",
    "terms",
    "unified_terms",
    "l1l2_terms",
    "error_counts",
    "variables",
    "histograms",
    "clusters",
    "subgraph",
)
COMPARATOR_TABLES = ("comparator", "signature", "enrichment", "coverage")


def shuffle_count(block: Mapping[str, Any]) -> int:
    """Return enough shuffles for `max_fdr` to be within reach: no rate is below 1 / (shuffles + 1)."""
    return max(block["shuffles"], math.ceil(2 / block["max_fdr"]))


def step_settings(config: Mapping[str, Any], step: str, dataset: str | None = None) -> dict[str, Any]:
    """Return only what the step "score", "rank" or "compare" reads, so a new threshold refits nothing."""
    block = config["kdvs"] | {"shuffles": shuffle_count(config["kdvs"])}
    settings = {key: block.get(key) for key in _STEP_KEYS[step]}
    settings |= {"protocol": config["protocol"], "seed": config["cv"]["seed"]}
    return settings | {"prefiltered": dataset is not None and config["datasets"][dataset]["prefiltered"]}


def kdvs_files(config: Mapping[str, Any]) -> list[FileRef]:
    """Return the files named in the `kdvs` block, if the analysis is asked for."""
    block = config["kdvs"]
    named = [*block["enrichment_sets"].values(), block.get("benchmark_genes")]
    return [ref for ref in named if ref and "kdvs" in config["analyses"]]
