"""The step that chooses genes by a two-class test."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.special import chdtrc
from scipy.stats import false_discovery_control

from exprbench.arrays import Floats, Ints
from exprbench.config.methods import SelectSettings
from exprbench.methods.source import Source
from exprbench.stats.aw_fisher import aw_fisher
from exprbench.stats.moderated_t import moderated_t
from exprbench.stats.selection import top_genes
from exprbench.stats.t_tests import pooled_t, welch_t

_SOURCE_P: WeakKeyDictionary[Source, pd.Series] = WeakKeyDictionary()


def _rank_sum_p(X: Floats, y: Ints) -> Floats:
    from exprbench.stats.rank_tests import kruskal_wallis  # only this test needs numba

    return chdtrc(1, np.nan_to_num(kruskal_wallis(X, y)))


_TESTS: dict[str, Callable[[Floats, Ints], Floats]] = {
    "t": lambda X, y: pooled_t(X, y).p,
    "welch": lambda X, y: welch_t(X, y).p,
    "moderated_t": lambda X, y: moderated_t(X, y).p,
    "rank_sum": _rank_sum_p,
}


def gene_p(test: str, X: Floats, y: Ints) -> Floats:
    """Return each gene's two-sided p. `X` is on the log scale, which matters to the moderated test."""
    return _TESTS[test](X, y)


def meta_analysis_p(X: Floats, y: Ints, genes: pd.Index, sources: Sequence[Source]) -> Floats:
    """Combine moderated t-tests of the training samples and of each source that measures the gene."""
    for source in sources:
        if source not in _SOURCE_P:
            values = source.log_values
            _SOURCE_P[source] = pd.Series(
                moderated_t(values.to_numpy(), np.asarray(source.labels)).p, values.columns
            )
    others = (_SOURCE_P[source].reindex(genes).to_numpy() for source in sources)
    return aw_fisher(np.column_stack([moderated_t(X, y).p, *others]))


def choose(p: Floats, settings: SelectSettings) -> Ints:
    """Return, in column order, the genes that pass every limit, or else the `at_least` best."""
    passed = np.ones(len(p), dtype=bool)
    if settings.p:
        passed &= p < settings.p
    if settings.fdr:
        passed &= false_discovery_control(p) < settings.fdr
    count = min(max(int(passed.sum()), settings.at_least), settings.top or len(p))
    return np.sort(top_genes(-p, count))
