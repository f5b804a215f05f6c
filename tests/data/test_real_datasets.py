import pandas as pd
import pytest

from exprbench.config.dataset import DatasetSettings
from exprbench.data.duplicates import duplicate_pairs, shared_samples
from exprbench.data.fetch import fetch_dataset
from exprbench.data.load import load_dataset
from exprbench.data.normalise import normalise
from exprbench.errors import InputError


def test_the_bundled_example(tmp_path):
    spec = {
        "expression": "bundled:example/gse1992.expr.tsv.gz",
        "samples": "bundled:example/gse1992.samples.tsv",
        "label": {"event": "event", "time": "months", "horizon": 60},
    }
    dataset = normalise(load_dataset("gse1992", spec), tmp_path)
    assert (dataset.record["unlabelled"], dataset.record["values"]) == (80, "log")
    assert "HLA-A" in dataset.genes


@pytest.fixture
def geo(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def geo(**spec):
        fetch_dataset(DatasetSettings.of(spec), str(shared / "mirror"))
        return normalise(load_dataset("d", spec), tmp_path / "out")

    return geo


def test_gse781(geo):
    derive = {"tissue": {"from": "source_name", "pattern": "normal|Clear Cell"}}
    label = {"field": "tissue", "negative": "normal", "positive": {"tumour": "clear cell"}}
    dataset = geo(geo="GSE781", platform="GPL97", derive=derive, label=label)
    assert dataset.record["class_counts"] == {"normal": 8, "tumour": 9}
    assert (dataset.record["values"], dataset.record["feature_ids"]) == ("intensity", "annotated")
    assert dataset.samples["accession"].tolist() == dataset.samples.index.tolist()


def test_gse14520_with_own_annotation(geo, shared):
    dataset = geo(
        geo="GSE14520",
        platform="GPL571",
        annotation=str(shared / "geo-extras/GPL96.txt.gz"),
        keep={"Tissue": ["Liver Tumor Tissue", "Liver Non-Tumor Tissue"]},
        label={"field": "Tissue", "negative": "Liver Non-Tumor Tissue", "positive": "Liver Tumor Tissue"},
        group="Individual",
    )
    assert list(dataset.record["class_counts"].values()) == [19, 22]
    by_class = dataset.genes["GPC3"].groupby(dataset.samples["label"]).mean()
    assert by_class["Liver Tumor Tissue"] > by_class["Liver Non-Tumor Tissue"] + 2


def test_outcomes_of_published_cohorts(shared, tmp_path):
    def counts(table, label, **spec):
        table.to_csv(tmp_path / "s.csv", index=False)
        names = table.iloc[:, 1]
        pd.DataFrame([range(len(names))] * 2, ["TP53", "MYC"], names).to_csv(tmp_path / "m.csv")
        files = {"expression": str(tmp_path / "m.csv"), "samples": str(tmp_path / "s.csv")}
        label |= {"unit": "months", "horizon": "5 years"}
        facts = load_dataset("d", {**files, "label": label, **spec}).record.facts
        return facts["class_counts"]["event"], facts["class_counts"]["no_event"], facts["unlabelled"]

    folder = shared / "geo-extras/phenotypes"
    label = {"event": "relapse (1=True)", "time": "time to relapse or last follow-up (months)"}
    assert counts(pd.read_csv(folder / "GSE2034_clinical.tsv", sep="\t"), label) == (95, 181, 10)
    derive = {
        name: {"from": f"characteristics_ch1.{row}", "pattern": ": (.*)"}
        for name, row in {"stage": 3, "dfs": 7, "months": 10}.items()
    }
    label = {"event": "dfs", "positive": "recurrence", "negative": "no recurrence", "time": "months"}
    table = pd.read_csv(folder / "GSE17536_full_pdata.csv")
    assert counts(table, label, derive=derive, drop={"stage": 4}) == (30, 36, 72)


def test_files_of_the_papers(shared):
    def path(name):
        return str(next((shared / "mirror").rglob(name)))

    brain = {"path": path("brain.rda"), "object": "brain$Freije", "sample_names": "classes"}
    study = load_dataset("d", {"expression": brain, "label": {"field": "class", "classes": [1, 2]}})
    tidy = pd.read_csv(shared / "data/brain/Freije.expr.tsv.gz", sep="\t", index_col=0)
    assert pytest.approx(tidy.to_numpy(), abs=0.01) == study.values.T
    assert study.record.facts["class_counts"] == {"1": 26, "2": 59}

    lung = {"expression": path("Lung_Cancer_1.csv"), "label": {"field": "class", "classes": [0, 1]}}
    with pytest.raises(InputError, match="row 2 has 43 cells but the header has 42"):
        load_dataset("d", lung)


def test_a_real_archive_with_a_file_for_each_sample(shared):
    tar = next((shared / "mirror").rglob("GSE63310_RAW.tar"))
    study = load_dataset("d", {"expression": str(tar), "label": "none"})
    assert study.values.shape == (11, 27179)
    assert (study.samples["accession"].iloc[0], study.values[0, :2].tolist()) == ("GSM1545535", [1, 0])


def test_real_duplicates(shared, tmp_path):
    def dataset(name):
        spec = {"expression": f"{shared}/data/{name}.expr.tsv.gz", "label": "none"}
        return normalise(load_dataset("d", spec), tmp_path / name)

    yu, wallace = dataset("prostate/Yu"), dataset("prostate/Wallace")
    found = shared_samples(yu, dataset("prostate_stage/GSE6919"))
    assert found["sample"].tolist() == found["other"].tolist() == yu.samples.index.tolist()
    assert duplicate_pairs(wallace).empty
    assert shared_samples(yu, wallace).empty
