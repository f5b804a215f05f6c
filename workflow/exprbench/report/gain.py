"""What each method that borrows from other studies gains over one that does not."""

import pandas as pd

from exprbench.methods.registry import REGISTRY
from exprbench.methods.variant import Variant
from exprbench.report.evidence import both_ways, honest_tests_within
from exprbench.report.run import Run

_COLUMNS = ["dataset", "method", "baseline", "gain", "ci_low", "ci_high", "p_bh", "optimistic"]


def borrows(variant: Variant) -> bool:
    return bool({"sources", "source_rules"} & set(variant.inputs))


def extends_rl(variant: Variant) -> bool:
    return "source_rules" in variant.inputs


def _baseline(run: Run, variant: Variant, aucs: pd.DataFrame) -> str | None:
    """Return RL for its extensions, else the best single-study method. `aucs` is datasets by methods."""
    peers = [
        peer
        for peer in run.experiment.methods.values()
        if not borrows(peer)
        and peer.train_per_class == variant.train_per_class
        and (peer.protocol == "honest" or variant.protocol == "published")
        and (peer.entry.estimator == REGISTRY["rl"].estimator or not extends_rl(variant))
        and peer.id in aucs
        and aucs[peer.id].notna().any()
    ]

    def merit(peer: Variant) -> tuple[float, ...]:
        same_settings = extends_rl(variant) and peer.params.items() <= variant.params.items()
        likeness = (peer.protocol == variant.protocol, same_settings, same_settings * len(peer.params))
        return (*likeness, aucs[peer.id].count(), aucs[peer.id].mean())

    return max(peers, key=merit).id if peers else None


def transfer_gain(run: Run) -> pd.DataFrame:
    """Return a row for each target that has sources and each method that borrows."""
    targets = [name for name in run.targets if run.experiment.sources(name)]
    wide = run.fitted.pivot(index="dataset", columns="method", values="auc").reindex(targets)
    key = ["dataset", "method_a", "method_b"]
    within = pd.concat([honest_tests_within(run), both_ways(run.table("within_dataset"))])
    tests = within.drop_duplicates(key).set_index(key)[["ci_low", "ci_high", "p_bh"]].to_dict("index")
    rows = []
    for method, variant in run.experiment.methods.items():
        if borrows(variant) and method in wide:
            aucs = wide[wide[method].notna()]
            if baseline := _baseline(run, variant, aucs):
                for dataset, gain in (aucs[method] - aucs[baseline]).dropna().items():
                    optimistic = run.is_optimistic(dataset, method) or run.is_optimistic(dataset, baseline)
                    row = {"dataset": dataset, "method": method, "baseline": baseline, "gain": gain}
                    rows.append(row | tests.get((dataset, method, baseline), {}) | {"optimistic": optimistic})
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"optimistic": bool, "p_bh": float})
