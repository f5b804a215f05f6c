"""What each method that learns from sources gains over one that does not."""

import pandas as pd

from exprbench.methods.registry import REGISTRY
from exprbench.model.variant import Variant
from exprbench.summary.comparisons import both_ways
from exprbench.summary.tables import Tables


def _baseline(tables: Tables, variant: Variant, aucs: pd.DataFrame) -> str | None:
    """Return the method that this one extends, else the best single-study one among the columns."""
    extended = REGISTRY[variant.entry.baseline].estimator if variant.entry.baseline else None
    peers = [
        peer
        for peer in tables.experiment.methods.values()
        if not peer.uses_sources
        and peer.uses_covariates == variant.uses_covariates
        and peer.train_per_class == variant.train_per_class
        and (peer.protocol == "honest" or variant.protocol == "published")
        and extended in (None, peer.entry.estimator)
        and peer.id in aucs
        and aucs[peer.id].notna().any()
    ]

    def merit(peer: Variant) -> tuple[float, ...]:
        shared_settings = (
            len(peer.params) if extended and peer.params.items() <= variant.params.items() else -1
        )
        return (
            peer.protocol == variant.protocol,
            shared_settings,
            aucs[peer.id].count(),
            aucs[peer.id].mean(),
        )

    return max(peers, key=merit).id if peers else None


def transfer_gain(tables: Tables) -> pd.DataFrame:
    """Return a row for each target that has sources and each method that uses them."""
    targets = [name for name in tables.targets if tables.experiment.sources(name)]
    wide = tables.fitted.pivot(index="dataset", columns="method", values="auc").reindex(targets)
    tests = both_ways(tables["within_dataset"]).set_index(["dataset", "method_a", "method_b"])
    intervals, rows = tests[["ci_low", "ci_high", "p_bh"]].to_dict("index"), []
    for method, variant in tables.experiment.methods.items():
        if variant.uses_sources and method in wide:
            aucs = wide[wide[method].notna()]
            if baseline := _baseline(tables, variant, aucs):
                for dataset, gain in (aucs[method] - aucs[baseline]).dropna().items():
                    row = {"dataset": dataset, "method": method, "baseline": baseline, "gain": gain}
                    rows.append(row | intervals.get((dataset, method, baseline), {}))
    return pd.DataFrame(rows)
