import pickle

import pandas as pd
import pytest

from exprbench.errors import CannotFit
from exprbench.ontology.library import CUSTOM, GeneSetLibrary


def features(symbols):
    return pd.DataFrame({"symbol": symbols}).rename(index="probe{}".format)


def test_the_users_sets_replace_go_which_is_then_never_read(tmp_path):
    (tmp_path / "own.gmt").write_text("a\tRepair\tATM\tTP53\nb\thttps://files.test/b\tMYC\n")
    library = pickle.loads(pickle.dumps(GeneSetLibrary("absent.obo", "absent.gaf", tmp_path / "own.gmt")))
    assert (library.domains(), library.name("a"), library.name("b")) == ([CUSTOM], "Repair", "b")
    genome = features(["TP53", *(f"G{number}" for number in range(5000))])
    assert library.feature_sets(genome, "BP", False) == {"a": ["probe0"]}


def test_go_covers_a_human_panel_but_not_mouse_symbols():
    library = GeneSetLibrary.bundled()
    assert library.feature_sets(features(["TP53", "ESR1"]), "BP", False)
    human = sorted(set().union(*library.gene_sets().values()))
    with pytest.raises(CannotFit, match=r"only \d+ of [\d,]+ genes in common with GO"):
        library.feature_sets(features([symbol.capitalize() for symbol in human]), "BP", False)
    with pytest.raises(CannotFit, match="no annotated gene"):
        library.feature_sets(features(["Trp53"]), "BP", False)
