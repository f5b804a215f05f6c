"""The optional analyses, in a folder that an earlier release used; and a user's own code and gene sets."""

import os

import pandas as pd
import pytest

import exprbench
from workspace import Workspace, tables_of

pytestmark = pytest.mark.xdist_group("analyses")

METHODS = [{"id": "listed", "method": "nb", "genes": ["ESR1", "GATA3", "NAT1"]}, "dlda"]
SETTINGS = {
    "analyses": ["shuffled_labels", "learning_curve", "panel_size", "genes"],
    "shuffled_labels": {"shuffles": 2},
    "learning_curve": {"sizes": [3, 5]},
    "panel_size": {"sizes": [1, 2]},
    "random_lists": 5,
}
OWN_FILES = {
    "lab/__init__.py": "",
    "lab/models.py": "from lab.base import Base\n\n\nclass Mine(Base):\n    pass\n",
    "lab/base.py": "from lab_tools import GaussianNB as Base\n",
    "lab_tools.py": "from sklearn.naive_bayes import GaussianNB\n",
    "unrelated.py": "",
    "sets.gmt": "oestrogen\tNA\tESR1\tGATA3\tNAT1\n",
}
# What release 0.1 left where this one writes.
EARLIER_FILES = [
    "datasets/one/normalised/dataset.json",
    "folds/one/folds.tsv",
    "tables/auc.tsv",
    "report.html",
]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("run"), ["one"], methods=METHODS, **SETTINGS)
    del space.config["datasets"]["one"]["family"]
    for name in EARLIER_FILES:
        (space.results / name).parent.mkdir(parents=True, exist_ok=True)
        (space.results / name).write_text("earlier")
    space.run()
    return space


def test_each_analysis_fills_its_table(finished):
    sizes = {"shuffled_aucs": 4, "learning_curve": 4, "panel_size": 4, "gene_lists": 1}
    assert {name: finished.table(name)["auc"].count() for name in sizes} == sizes
    assert finished.table("gene_lists")["n_random"][0] == 5
    assert "ESR1" in set(finished.table("genes").nsmallest(5, "p")["gene"])
    assert not any((finished.results / name).read_text() == "earlier" for name in EARLIER_FILES)


def test_a_data_frame_gives_the_workflows_tables(finished):
    X = pd.read_csv(finished.folder / "one values.tsv", sep="\t", index_col=0).T
    y = pd.read_csv(finished.folder / "one.csv", index_col=0)["er"]
    results = exprbench.benchmark(
        X, y, METHODS, name="one", cv=finished.config["cv"], progress=False, **SETTINGS
    )
    assert tables_of(results) == finished.tables()


def test_a_users_code_and_gene_sets_rerun_what_used_them_even_if_older(tmp_path):
    space = Workspace(tmp_path, ["one"], methods=["lab.models.Mine", "kdvs", "nb"], gene_sets="sets.gmt")
    (tmp_path / "lab").mkdir()
    for name, text in OWN_FILES.items():
        (tmp_path / name).write_text(text)
    space.run("--until", "summarise")
    assert (space.table("auc")["status"] == "ok").all()

    def refitted_after_editing(name):
        path = tmp_path / name
        text = path.read_text()
        path.write_text(text + "\n")
        os.utime(path, (1e9, 1e9))
        planned = space.planned()
        path.write_text(text)
        os.utime(path, (1e9, 1e9))
        return [job.partition(",")[2] for job in planned if job.startswith("cross_validate")]

    edited = {"unrelated.py": [], "lab/base.py": ["Mine"], "lab_tools.py": ["Mine"], "sets.gmt": ["kdvs"]}
    assert {name: refitted_after_editing(name) for name in edited} == edited
