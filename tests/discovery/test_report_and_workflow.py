from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from exprbench.discovery.agreement import agreement
from exprbench.discovery.collected import read_result
from exprbench.discovery.comparator import compare
from exprbench.discovery.files import COMPARATOR_TABLES, TERM_TABLES
from exprbench.report.run import Run
from matplotlib.backends.backend_agg import FigureCanvasAgg

from discovery_examples import GENES, TERMS, discover, expression, settings_with, target_of, write_ontology
from exprbench.config.experiment import Experiment
from exprbench.report.figures import figure_style
from exprbench.report.page import write_report
from exprbench.report.plots.go_subgraph import bands_of, positions_of, subgraph_figure
from exprbench.tables import write_table
from workspace import Workspace


def forest(n_terms, n_clusters):
    """Clusters of falling size, each a chain of five terms with many leaves; the best term is in the last."""
    rng = np.random.default_rng(0)
    cluster = np.sort([*range(n_clusters), *rng.geometric(0.1, n_terms - n_clusters) % n_clusters])[::-1] + 1
    terms = pd.DataFrame(
        {"term": [f"t{k}" for k in range(n_terms)], "name": "a rather long name " * 6, "cluster": cluster}
    )
    clusters = pd.DataFrame({"cluster": range(1, n_clusters + 1), "theme_name": "a theme " * 12})
    edges = [(f"c{c}.{d}", f"c{c}.{d - 1}" if d else "root") for c in clusters.cluster for d in range(5)]
    edges += [(term, f"c{c}.{d}") for term, c in zip(terms.term, cluster, strict=True) for d in (1, 4)]
    edges = pd.DataFrame(
        [*edges, *((f"c{c}.4", "root") for c in clusters.cluster)], columns=["term", "parent"]
    )
    return terms, clusters, edges


@pytest.mark.parametrize(("n_terms", "n_clusters", "n_labels"), [(1, 1, 1), (40, 7, 40), (1000, 80, 2 * 26)])
def test_the_subgraphs_labels_neither_overlap_nor_leave_the_picture(n_terms, n_clusters, n_labels):
    with figure_style():
        figure = subgraph_figure(*forest(n_terms, n_clusters))
        FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent().padded(-1) for text in figure.axes[1].texts]
    assert len(boxes) == n_labels
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_parents_lie_left_of_their_children():
    terms, clusters, edges = forest(200, 30)
    edges.loc[len(edges)] = "t0", "t1"
    place = positions_of(edges, bands_of(terms, clusters))
    assert all(place[parent][0] < place[term][0] for term, parent in edges.itertuples(index=False))


def test_the_workflow_reports_a_signal_noise_and_a_dataset_without_genes(tmp_path):
    files, datasets = write_ontology(tmp_path), {}
    files["ontology"].write_text(
        files["ontology"].read_text().replace("name of GO:2000003", "=<b>planted</b>")
    )
    shifts = dict.fromkeys(TERMS["GO:2000003"][1] + GENES[160:166], 2.5)
    for seed, name in enumerate(["signal", "noise", "nameless"]):
        X, labels = expression((15, 15), shifts if name == "signal" else {}, seed)
        X.add_prefix("probe" if name == "nameless" else "").T.to_csv(
            tmp_path / f"{name}.csv", index_label="gene"
        )
        labels.to_csv(tmp_path / "samples.csv", index_label="sample")
        label = {"field": "label", "positive": "b", "negative": "a"}
        datasets[name] = {
            "expression": f"{name}.csv",
            "samples": "samples.csv",
            "label": label,
            "family": "f",
        }
    pd.DataFrame({"feature": GENES, "symbol": GENES}).to_csv(tmp_path / "genes.csv", index=False)
    for name in ("signal", "noise"):
        datasets[name]["annotation"] = "genes.csv"
    (tmp_path / "known.txt").write_text("\n".join(GENES[15:25]))
    workspace = Workspace(tmp_path, datasets=(), methods=["nb"])
    workspace.config |= {
        "datasets": datasets,
        "go": {role: path.name for role, path in files.items()},
        "analyses": ["kdvs"],
        "kdvs": {"chunks": 1, "random_sets": 20, "benchmark_genes": "known.txt"},
    }
    workspace.run(cores=1)

    results = workspace.results
    terms = read_result(results / "kdvs" / "signal", "terms")
    assert set(terms.term[:3]) >= {"GO:2000003", "GO:3000001"}
    assert "\t'=<b>planted</b>\t" in (results / "kdvs" / "signal" / "terms.tsv").read_text()
    assert len(workspace.table("kdvs_agreement")) == 1
    page = " ".join((results / "report.html").read_text().split())
    for words in (
        f"{terms.significant.sum()} of 64 terms separate the classes",
        "=&lt;b&gt;planted&lt;/b&gt;",
        "None of 64 terms is significant",
        "Not analysed: no annotated gene",
        "KEGG: not run",
        "Known ones found",
        "figures/kdvs/signal/BP_subgraph.svg",
    ):
        assert words in page


def test_the_section_marks_published_figures_for_three_classes_and_own_sets(tmp_path):
    (tmp_path / "sets.gmt").write_text("007\tNA\t" + "\t".join(GENES[:5]) + "\nsecond\tNA\tG010\tG011")
    files, settings = write_ontology(tmp_path) | {"gmt": tmp_path / "sets.gmt"}, settings_with("published")
    data = expression((8, 8, 8), dict.fromkeys(GENES[:5], 3))
    target, catalogue = target_of(tmp_path, files, settings, *data)
    folder, tables = tmp_path / "kdvs" / "d", discover(target, catalogue, settings)
    for path in folder, tmp_path / "tables", tmp_path / "datasets" / "d":
        path.mkdir(parents=True)
    (tmp_path / "dataset").rename(tmp_path / "datasets" / "d" / "normalised")
    for name in TERM_TABLES:
        write_table(tables[name], folder / f"{name}.tsv")
    tables = compare(target, catalogue, settings, folder)
    for name in COMPARATOR_TABLES:
        write_table(tables[name], folder / f"{name}.tsv")
    write_table(agreement({}, []), tmp_path / "tables" / "kdvs_agreement.tsv")

    dataset = {"geo": "GSE1", "label": {"field": "f", "classes": list("abc")}}
    config = {
        "analyses": ["kdvs"],
        "protocol": "published",
        "gene_sets": "sets.gmt",
        "kdvs": {"random_sets": 0},
    }
    run = Run(tmp_path, Experiment(config | {"datasets": {"d": dataset}}))
    run.methods, run.targets = ["kdvs"], ["d"]
    write_report(run, only=["discovery"])
    page = (tmp_path / "report.html").read_text()
    for words in (
        "c against the rest: your gene sets",
        "<td>007†</td>",
        "The honest protocol gives",
        "paper's rules†",
    ):
        assert words in page
    assert "Optimistic" in (tmp_path / "figures" / "kdvs" / "d" / "class3_custom_errors.svg").read_text()
