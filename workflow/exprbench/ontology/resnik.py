"""Semantic similarity of GO terms by information content (Resnik 1995, IJCAI 14:448)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from exprbench.arrays import Floats

Ancestors = Callable[[str], Collection[str]]


def information_content(annotated: Mapping[str, Collection[str]], ancestors: Ancestors) -> dict[str, float]:
    """Return -ln of the share of one domain's direct annotations that lie at or below each term."""
    below: Counter[str] = Counter()
    for term, genes in annotated.items():
        for holder in (term, *ancestors(term)):
            below[holder] += len(genes)
    total = sum(map(len, annotated.values()))
    return {term: math.log(total / count) for term, count in below.items() if count}


def terms_below(terms: Sequence[str], ancestors: Ancestors) -> dict[str, list[int]]:
    """Map each of `terms` and each of their ancestors to the positions of the terms at or below it."""
    below = defaultdict(list)
    for position, term in enumerate(terms):
        for holder in (term, *ancestors(term)):
            below[holder].append(position)
    return dict(below)


def resnik_similarity(terms: Sequence[str], ancestors: Ancestors, content: Mapping[str, float]) -> Floats:
    """Return, for every pair of terms, the largest information content of a common ancestor."""
    below = terms_below(terms, ancestors)
    similarity = np.zeros((len(terms), len(terms)))
    for holder in sorted(below, key=content.__getitem__):
        if content[holder] > 0:
            similarity[np.ix_(below[holder], below[holder])] = content[holder]
    return similarity
