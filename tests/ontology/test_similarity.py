import numpy as np
import pytest
from goatools.semsim.termwise.wang import SsWang

from exprbench.ontology.go import GeneOntology
from exprbench.ontology.similarity import wang_similarity

PARENTS = {
    "A": {"B": "is_a", "C": "part_of"},
    "D": {"B": "is_a"},
    "B": {"R": "is_a"},
    "C": {"R": "is_a"},
    "R": {},
}


@pytest.fixture(scope="module")
def go():
    return GeneOntology.bundled()


def test_worked_example():
    similarity = wang_similarity(["A", "C", "D"], PARENTS.__getitem__)
    assert similarity[0, 2] == pytest.approx(2.88 / 5.48)
    assert similarity[1, 2] == pytest.approx(0.339623, abs=1e-6)
    assert similarity.diagonal() == pytest.approx(1)
    assert (similarity == similarity.T).all()


@pytest.mark.parametrize(("is_a", "part_of"), [(0.8, 0.6), (0.5, 0.9)])
def test_equals_goatools(go, is_a, part_of):
    rng = np.random.default_rng(0)
    terms = rng.choice(list(go.gene_sets("BP")), 300, replace=False).tolist()
    similarity = wang_similarity(terms, go.parents, is_a, part_of)
    peer = SsWang(terms, go.dag, {"part_of"}, {"is_a": is_a, "part_of": part_of})
    pairs = rng.integers(len(terms), size=(3000, 2))
    expected = [peer.get_sim(terms[a], terms[b]) for a, b in pairs]
    assert similarity[pairs[:, 0], pairs[:, 1]] == pytest.approx(expected, abs=1e-12)
