import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import yaml
from matplotlib.backends.backend_agg import FigureCanvasAgg

from discovery_examples import GENES, TERMS, expression, write_ontology
from exprbench.discovery.collected import read_result
from exprbench.paths import ROOT
from exprbench.report.figures import figure_style
from exprbench.report.plots.go_subgraph import bands_of, positions_of, subgraph_figure


def forest(n_terms, n_clusters):
    """Clusters of falling size, each a chain of five terms with many leaves; the best term is in the last."""
    rng = np.random.default_rng(0)
    cluster = np.sort([*range(n_clusters), *rng.geometric(0.1, n_terms - n_clusters) % n_clusters])[::-1] + 1
    terms = pd.DataFrame(
        {"term": [f"t{k}" for k in range(n_terms)], "name": "a rather long name " * 6, "cluster": cluster}
    )
    clusters = pd.DataFrame({"cluster": range(1, n_clusters + 1), "theme_name": "a theme " * 12})
    edges = [(f"c{c}.{d}", f"c{c}.{d - 1}" if d else "root") for c in clusters.cluster for d in range(5)]
    edges += [(term, f"c{c}.{rng.integers(5)}") for term, c in zip(terms.term, cluster, strict=True)]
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
    (tmp_path / "known.txt").write_text("\n".join(GENES[15:25]))
    config = {
        "datasets": datasets,
        "methods": ["nb"],
        "cv": {"folds": 3, "repeats": 1},
        "go": {role: path.name for role, path in files.items()},
        "analyses": ["kdvs"],
        "kdvs": {"chunks": 1, "random_sets": 20, "benchmark_genes": "known.txt"},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        ROOT / "Snakefile",
        "--configfile",
        "config.yaml",
        "-c1",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]

    results = tmp_path / "results" / "benchmark"
    terms = read_result(results / "kdvs" / "signal", "terms")
    assert set(terms.term[:3]) >= {"GO:2000003", "GO:3000001"}
    assert "\t'=<b>planted</b>\t" in (results / "kdvs" / "signal" / "terms.tsv").read_text()
    assert len(pd.read_csv(results / "tables" / "kdvs_agreement.tsv", sep="\t")) == 1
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
