"""Gene sets, from GO or the user's GMT file, as sets of a dataset's features."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import pandas as pd


def named_for_gmt(features: pd.DataFrame) -> pd.DataFrame:
    """In a dataset without symbols, let the user's own sets name the features themselves."""
    return features if features["symbol"].notna().any() else features.assign(symbol=features.index)


def probe_sets(gene_sets: Mapping[str, Collection[str]], features: pd.DataFrame) -> dict[str, list[str]]:
    """Return the sorted features whose `symbol` is in each set, leaving out sets with none."""
    features_of = defaultdict(list)
    symbols = features["symbol"].dropna()
    for feature, symbol in zip(symbols.index.tolist(), symbols.tolist(), strict=True):
        features_of[symbol].append(feature)
    found = {
        term: sorted(feature for gene in genes for feature in features_of.get(gene, ()))
        for term, genes in sorted(gene_sets.items())
    }
    return {term: members for term, members in found.items() if members}
