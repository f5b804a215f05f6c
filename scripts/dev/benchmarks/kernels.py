"""The inner loops on the ALL leukaemia data, each beside the programs that do the same work."""

import gzip
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from benchmarks import l1l2
from benchmarks.cohorts import cohort
from benchmarks.comparison import Comparison, Peer, share_unequal
from benchmarks.external import NotInstalled, all_samples, in_r, in_weka, leukaemia
from benchmarks.measure import fastest, print_header
from exprbench.arrays import Bools, Floats, Ints
from exprbench.data.quantiles import quantile_normalise
from exprbench.errors import suggest
from exprbench.methods.midclass.intervals import discretise
from exprbench.methods.midclass.itemsets import maximal_itemsets
from exprbench.methods.registry import REGISTRY
from exprbench.methods.rule_learning.ebd import find_cuts
from exprbench.ontology.go import GeneOntology
from exprbench.ontology.similarity import wang_similarity
from exprbench.stats.combat import combat
from exprbench.stats.folds import stratified_folds
from exprbench.stats.moderated_t import moderated_t
from exprbench.stats.selection import top_genes


def _method(name: str, **params: Any) -> Any:
    """Build a method with its textbook boundary, so that it does the same work as its peers."""
    method = REGISTRY[name].load()(**params)
    return method.set_params(balanced=False) if "balanced" in method.get_params() else method


def _papers(options: Namespace) -> Iterator[Comparison]:
    X, y = leukaemia()
    folds = stratified_folds(y, None, 10, np.random.default_rng(0))
    yield Comparison(
        "EBD and RL, 10 folds, 111 x 12,625",
        lambda: [_method("rl").fit(X[train], y[train]).assess(X[test]) for train, test in folds],
    )
    yield Comparison("Fuzzy rules, one fit, 80 x 200", partial(_method("fuzzy").fit, *leukaemia(80, 200)))

    # ALL has too few samples, so the unlabelled ones are noisy copies.
    rng, (few, labels) = np.random.default_rng(0), leukaemia(111, 793)
    few = (few - few.mean(axis=0)) / few.std(axis=0)
    unlabelled = few[rng.integers(len(few), size=600)] + rng.normal(0, 0.5, (600, 793))
    lds = _method("lds", unlabelled=unlabelled, p_threshold=1)
    yield Comparison(
        "LDS, 181 fits, 40 + 600 samples x 793", lambda: lds.fit(few[:40], labels[:40]).assess(few[40:50])
    )


def _baselines(options: Namespace) -> Iterator[Comparison]:
    X, y = leukaemia()
    Z = (X - X.mean(axis=0)) / X.std(axis=0)

    def scores(model: Any, answer: str) -> Floats:
        return getattr(model.fit(Z[:100], y[:100]), answer)(Z[100:])

    def probabilities(model: Any) -> Floats:
        return scores(model, "predict_proba")[:, 1] - 0.5

    decision = partial(scores, answer="decision_function")
    peers = {
        "svm": Peer.here(partial(decision, SVC(kernel="linear")), 0.01),
        "plr": Peer.here(partial(decision, LogisticRegression(tol=1e-6, max_iter=1000)), 0.01),
        "rf": Peer.here(partial(probabilities, RandomForestClassifier(500, random_state=0)), 0.25),
    }
    for name, peer in peers.items():
        yield Comparison(f"`{name}`, 100 x 12,625", partial(decision, _method(name)), {"scikit-learn": peer})


def _weka(options: Namespace) -> Iterator[Comparison]:
    X, y = leukaemia()

    def is_cut() -> Bools:
        return np.bincount(find_cuts(X, y, 0.5).columns, minlength=X.shape[1]) > 0

    yield Comparison(
        "`c45`, 111 x 12,625",
        lambda: _method("c45").fit(X, y).predict(X),
        {"Weka's J48": Peer(partial(in_weka, options.weka, "tree", X=X, y=y), 0, share_unequal)},
    )
    # Its criterion is another, so only most genes can agree on whether they are cut.
    peer = Peer(partial(in_weka, options.weka, "cuts", X=X, y=y), 0.1, share_unequal)
    yield Comparison("EBD, 111 x 12,625", is_cut, {"Weka's MDL discretiser": peer})


def _pyfim(miner: str, samples: Ints, min_count: int) -> tuple[float, Any]:
    import fim

    rows = [row[row >= 0].tolist() for row in samples]
    return fastest(lambda: getattr(fim, miner)(rows, target="m", supp=-min_count, report=""))


def _unshared_itemsets(ours: Ints, theirs: Any) -> float:
    found = {frozenset(row[0] if isinstance(row[0], tuple) else row) for row in theirs}
    return len(found ^ {frozenset(row[row >= 0].tolist()) for row in ours})


def _itemsets(options: Namespace) -> Iterator[Comparison]:
    real, (made_up, labels) = leukaemia(), cohort("clear", 1000, 50)
    made_up += labels[:, None]
    # With many more of ALL's genes, pyfim takes minutes.
    cases: list[tuple[Any, ...]] = [
        (*real, 25, 2),
        (*real, 25, 3),
        (*real, 50, 3),
        (made_up, labels, 25, 25),
        (made_up, labels, 25, 5),
    ]
    for X, y, n_genes, min_count in cases:
        values = X.take(top_genes(np.abs(moderated_t(X, y).t), n_genes), axis=1)
        samples = discretise(values, y, "id3", 10, 0.05).encode(values)[y == 0]
        yield Comparison(
            f"Maximal itemsets, {len(samples)} x {n_genes}, in {min_count} samples",
            partial(maximal_itemsets, samples, min_count, 10**6),
            {
                f"pyfim's {miner}": Peer(partial(_pyfim, miner, samples, min_count), 0, _unshared_itemsets)
                for miner in ("fpgrowth", "eclat")
            },
        )


def _goatools(go: GeneOntology, terms: list[str]) -> tuple[float, Floats]:
    from goatools.obo_parser import GODag
    from goatools.semsim.termwise.wang import SsWang

    with TemporaryDirectory() as folder:
        plain = Path(folder, "go.obo")
        plain.write_bytes(gzip.decompress(go.ontology.read_bytes()))
        dag = GODag(str(plain), optional_attrs={"relationship"}, prt=None)

    def work() -> Floats:
        peer, lower = SsWang(terms, dag, {"part_of"}), np.zeros((len(terms), len(terms)))
        for row, term in enumerate(terms):
            lower[row, :row] = [peer.get_sim(term, other) for other in terms[:row]]
        return lower + lower.T + np.eye(len(terms))

    return fastest(work)


def _similarity(options: Namespace) -> Iterator[Comparison]:
    go = GeneOntology.bundled()
    terms = np.random.default_rng(0).choice(list(go.gene_sets("BP")), 100, replace=False).tolist()
    edges = [
        (int(term[3:]), int(parent[3:]), relation == "is_a")
        for term in sorted(set(terms).union(*map(go.ancestors, terms)))
        for parent, relation in go.parents(term).items()
    ]
    in_gosemsim = partial(in_r, "wang", terms=[int(term[3:]) for term in terms], edges=edges)
    yield Comparison(
        "Wang similarity, 100 terms",
        lambda: wang_similarity(terms, go.parents),
        {
            "goatools": Peer(partial(_goatools, go, terms)),
            # It weighs an ancestor by the first shortest path, not by the best one.
            "GOSemSim": Peer(in_gosemsim, 0.01, lambda a, b: float(np.abs(a.ravel() - b).mean())),
        },
    )


def _statistics(options: Namespace) -> Iterator[Comparison]:
    X, y = leukaemia()

    def normalised() -> Floats:
        quantile_normalise(values := X.copy())
        return values

    def adjusted() -> Floats:
        values, batches = np.empty_like(X), [X[y == 0], X[y == 1]]
        for batch, (centre, scale) in enumerate(combat(batches)):
            values[y == batch] = (batches[batch] - centre) / scale
        return values + X.mean(axis=0)

    for title, ours, name, task, tolerance in (
        ("Moderated t", lambda: moderated_t(X, y).t, "limma", "moderated_t", 1e-6),
        ("Quantile normalisation", normalised, "limma", "quantiles", 1e-6),
        ("ComBat", adjusted, "sva", "combat", 1e-4),
    ):
        yield Comparison(
            f"{title}, 111 x 12,625", ours, {name: Peer(partial(in_r, task, X=X, y=y), tolerance)}
        )


_GROUPS: dict[str, Callable[[Namespace], Iterator[Comparison]]] = {
    "papers": _papers,
    "l1l2": l1l2.comparisons,
    "itemsets": _itemsets,
    "similarity": _similarity,
    "weka": _weka,
    "statistics": _statistics,
    "baselines": _baselines,
}


def run(options: Namespace) -> None:
    for group in set(options.only) - set(_GROUPS):
        sys.exit(f"'{group}' is not a group. {suggest(group, _GROUPS)}")
    try:
        all_samples()
    except NotInstalled:
        sys.exit("These timings use the ALL data: install R and Bioconductor's ALL (Debian: r-bioc-all).")
    print_header("Work", "CPU s", "Peer", "Its CPU s", "Ratio", "Difference")
    agreements = [case.run() for group in options.only or _GROUPS for case in _GROUPS[group](options)]
    if not all(agreements):
        sys.exit("A peer's result differs from ours.")
