import pandas as pd

from exprbench.ontology.gene_sets import named_for_gmt, probe_sets

SETS = {"genes": {"A", "B"}, "probes": {"p3"}, "absent": {"Z"}}


def test_a_set_holds_every_probe_of_its_genes():
    features = pd.DataFrame({"symbol": ["A", "A", None, "B"]}, index=["p2", "p1", "p3", "p4"])
    assert probe_sets(SETS, features) == {"genes": ["p1", "p2", "p4"]}


def test_without_symbols_a_set_names_the_features():
    features = named_for_gmt(pd.DataFrame({"symbol": None}, index=["p1", "p3"]))
    assert probe_sets(SETS, features) == {"probes": ["p3"]}
