import json
import re
from xml.etree import ElementTree

import pytest
from exprbench.report.provenance import provenance
from exprbench.report.run import Run

from exprbench.data.locations import sha256
from exprbench.paths import RESOURCES, ROOT
from exprbench.report.page import write_report
from report_examples import simulated_run


def page_of(run):
    return (run.folder / "report.html").read_text(encoding="utf-8")


def texts_of(path):
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_dollars_and_tags_stay_text_in_figures(full_run):
    assert set(full_run.dataset("007").classes) <= set(texts_of(full_run.folder / "figures/data/007.svg"))


def test_no_cell_of_the_reports_tables_is_a_formula(full_run):
    for name in ("data_checks", "batches", "pca"):
        cells = re.split(r'[\t\n]"?', (full_run.folder / f"tables/{name}.tsv").read_text(encoding="utf-8"))
        assert any(cell.startswith("'=") for cell in cells)
        assert not [cell for cell in cells if re.match(r"[=+@]|-[a-z]", cell)]


def test_every_figure_with_an_optimistic_method_says_so(full_run):
    names = ["auc_heat_map", "roc/007", "critical_difference", "size_and_time", "shuffled_labels"]
    for name in [*names, "learning_curve"]:
        texts = texts_of(full_run.folder / f"figures/{name}.svg")
        assert sum("†" in text for text in texts) > 1, name  # the mark, and its explanation
    assert "†" not in "".join(texts_of(full_run.folder / "figures/transfer_gain.svg"))


def test_every_table_marks_the_optimistic_method(full_run):
    rows = re.findall(r"<tr>.*?</tr>", page_of(full_run), re.DOTALL)
    with_figures = [row for row in rows if ">paper" in row and "data-value" in row]
    assert len(with_figures) >= 15
    assert [row for row in with_figures if "†" not in row] == []


def test_a_second_report_has_the_same_bytes(full_run):
    files = [full_run.folder / "report.html", *full_run.folder.rglob("*.svg")]
    before = list(map(sha256, files))
    write_report(Run(full_run.folder, full_run.experiment))
    assert list(map(sha256, files)) == before


def test_the_record_is_complete_but_for_secrets(full_run):
    text = (full_run.folder / "provenance.json").read_text(encoding="utf-8")
    record = json.loads(text)
    assert "s3cret" not in text + page_of(full_run)
    assert record["config"]["mirror"] == "https://mirror.example/data?..."
    assert record["config"]["cv"]["folds"] == 10
    assert [file["dataset"] for file in record["inputs"]] == ["007", "1e3", "NA"]
    assert record["go_release"] is None
    assert re.fullmatch(r"\d+\.\d+.*", record["versions"]["exprbench"])


def test_the_go_release_is_recorded_when_a_method_uses_it(tmp_path):
    record = provenance(simulated_run(tmp_path, {"d": {"kdvs": 1}}))
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", record["go_release"])
    assert sha256(RESOURCES / "go/go.obo.gz") in [file["sha256"] for file in record["inputs"]]


def test_the_manual_names_every_column(full_run):
    manual = (ROOT / "docs/report.md").read_text(encoding="utf-8")
    for path in (full_run.folder / "tables").iterdir():
        assert f"`{path.name}`" in manual
        columns = path.read_text(encoding="utf-8").partition("\n")[0].split("\t")
        assert [column for column in columns if f"`{column}`" not in manual] == [], path.name


SHAPES = {
    "no figure": ({"d": {"trl": "no source"}}, {}, "No method gave a figure."),
    "one method": ({"d": {"svm": 3}}, {"per_class": 4}, "(folds: 4; repeats: 1)"),
    "three classes": ({"d": {"svm": 3, "rl": 1}}, {"classes": ("a", "b", "c")}, "c against the rest"),
    "leave-one-out": ({"d": {"svm": 3, "rl": 1}}, {"cv": {"scheme": "loo"}, "per_class": 5}, "curve is flat"),
    "pooled": ({"d": {"svm": 3, "rl": 1}}, {"cv": {"scheme": "loo"}, "protocol": "published"}, "Hanley"),
    "5x2": ({"d": {"svm": 3, "rl": 1}}, {"cv": {"scheme": "5x2"}}, "Neural Computation"),
    "no dataset in common": ({"d": {"svm": 3, "rl": "x"}, "e": {"svm": "y", "rl": 3}}, {}, "Not ranked"),
    "planned pairs": (
        {name: {"svm": 3, "rl": 1, "lda": 2} for name in "de"},
        {"comparisons": [["svm", "rl"]]},
        "adjusted over the planned pairs",
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("shifts", "design", "expected"), SHAPES.values(), ids=SHAPES)
def test_odd_runs_give_a_whole_page(tmp_path, shifts, design, expected):
    run = simulated_run(tmp_path, shifts, **design)
    write_report(run)
    page = re.sub(r'src="[^"]*"', "", page_of(run))
    assert expected in page
    assert not re.search(r"\b(nan|None)\b(?! was shown)", page)
    assert (tmp_path / "verdict.txt").read_text(encoding="utf-8").partition("\n")[0] in page
