import math

import numpy as np
import pytest

from discovery_examples import BRANCHES, ROOT, TERMS, write_ontology
from exprbench.analyses.discovery.clusters import cluster_numbers, cluster_terms, distances, subgraph
from exprbench.ontology.go import GeneOntology
from exprbench.ontology.resnik import information_content, resnik_similarity


def test_information_content_counts_a_descendant_once_over_two_paths():
    ancestors = {"root": [], "a": ["root"], "b": ["root"], "ab": ["a", "b", "root"]}
    content = information_content({"a": "x", "b": "vwxyz", "ab": "xy"}, ancestors.get)
    assert content == {"root": 0, "a": math.log(8 / 3), "b": math.log(8 / 7), "ab": math.log(8 / 2)}


@pytest.mark.parametrize("seed", range(3))
def test_resnik_similarity_matches_its_definition(seed):
    rng, above = np.random.default_rng(seed), {0: set()}
    for term in range(1, 40):
        parents = rng.integers(0, term, 2).tolist()
        above[term] = set(parents).union(*(above[parent] for parent in parents))
    content = information_content({term: range(rng.integers(1, 9)) for term in above}, above.get)
    terms = rng.permutation(40)[:25].tolist()
    expected = [[max(content[t] for t in (above[a] | {a}) & (above[b] | {b})) for a in terms] for b in terms]
    np.testing.assert_array_equal(resnik_similarity(terms, above.get, content), expected)


def test_clusters_follow_the_branches_and_are_named_after_them(tmp_path):
    go = GeneOntology(**write_ontology(tmp_path))
    terms = ["GO:2000041", "GO:2000001", "GO:2000025", "GO:2000002", "GO:2000042", "GO:2000003"]
    numbers, table = cluster_terms(terms, go, "BP", "average", 0.8)
    assert list(numbers) == [2, 1, 3, 1, 2, 1]
    assert list(table.theme) == [BRANCHES[0], BRANCHES[2], "GO:2000025"]
    assert list(table.best) == ["GO:2000001", "GO:2000041", "GO:2000025"]
    assert list(cluster_terms(terms, go, "BP", "average", 0.5)[0]) == [1, 2, 3, 4, 5, 6]
    assert list(cluster_terms(terms[:1], go, "BP", "average", 0.8)[0]) == [1]
    edges = subgraph(terms[:2], go)
    assert set(zip(edges.term, edges.parent, strict=True)) == {
        *((term, TERMS[term][0]) for term in terms[:2]),
        (BRANCHES[0], ROOT),
        (BRANCHES[2], ROOT),
    }


def test_the_literal_reading_cuts_by_inconsistency():
    positions = np.array([0, 0.01, 0.1, 0.11])
    distance = distances(1 - abs(positions[:, None] - positions))
    assert list(cluster_numbers(distance, "average", 0.8)) == [1, 1, 1, 1]
    assert list(cluster_numbers(distance, "single_inconsistent", 0.8)) == [1, 1, 2, 2]
