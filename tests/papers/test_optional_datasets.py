import pytest
from exprbench.config.availability import remove_stale_tables
from exprbench.config.load import load_experiment

from exprbench.errors import InputError
from loopback import serving

LABEL = {"field": "class", "positive": "ill", "negative": "well"}


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mirror/files.test").mkdir(parents=True)
    (tmp_path / "here.tsv").write_text("gene\ts1\n")
    blocks = {
        "here": {"expression": "here.tsv"},
        "web": {"expression": {"url": "https://files.test/web.tsv"}, "optional": True},
        "series": {"geo": "GSE1001", "optional": True},
        "local": {"expression": "absent.tsv", "optional": True},
    }
    return {
        "datasets": {name: block | {"label": LABEL, "family": "f"} for name, block in blocks.items()},
        "unidentified": {"lost": "The paper names no accession."},
        "methods": [
            "rl",
            {"method": "nb", "targets": ["web"]},
            {"method": "lds", "unlabelled": {"from": ["web", "series"]}},
        ],
        "comparisons": [["rl", "nb"]],
        "apply": [{"train": "here", "to": "web"}],
        "analyses": ["cross_study"],
        "mirror": "mirror",
    }


@pytest.mark.parametrize("fetch", [True, False])
def test_what_cannot_be_had_leaves_the_experiment(config, fetch):
    experiment = load_experiment(config, fetch=fetch)
    assert list(experiment.unavailable) == ["lost", "web", "series", "local"]
    assert "files.test/web.tsv" in experiment.unavailable["web"]
    assert experiment.runs == [("here", "rl")]
    assert experiment.sources("here") == experiment.applied == experiment.comparisons == []
    assert experiment.config["analyses"] == []


def test_it_is_tried_again_and_cluster_jobs_recall_the_outcome_without_asking(config, tmp_path):
    with serving(tmp_path / "mirror") as server:
        config["mirror"] = server.url
        assert "404" in load_experiment(config, fetch=True).unavailable["web"]
        (tmp_path / "mirror/files.test/web.tsv").write_text("gene\ts1\n")
        assert load_experiment(config, check=False).targets == ["here"]
        experiment = load_experiment(config, fetch=True)
        server.requests.clear()
        assert load_experiment(config, check=False).runs == experiment.runs
        assert server.requests == []
    assert experiment.targets == ["here", "web"]
    assert experiment.methods["lds"].borrows == ["web"]


def test_a_wrong_checksum_or_mirror_is_still_an_error(config, tmp_path):
    (tmp_path / "mirror/files.test/web.tsv").write_text("gene\ts1\n")
    config["datasets"]["web"]["expression"]["sha256"] = "0" * 64
    with pytest.raises(InputError, match="config expects"):
        load_experiment(config, fetch=True)
    config["datasets"]["web"]["expression"] = "here.tsv"
    with pytest.raises(InputError, match="no folder typo"):
        load_experiment(config | {"mirror": "typo"}, fetch=True)


def test_a_stand_in_takes_every_place_of_its_dataset(config):
    config["datasets"]["copy"] = config["datasets"]["here"]
    config["methods"].append({"method": "svm", "dataset_params": {"web": {"C": 5}}})
    experiment = load_experiment(config | {"stand_ins": {"web": "copy"}})
    assert ("copy", "nb") in experiment.runs
    assert ("here", "copy", "rl") in experiment.applied
    assert experiment.methods["lds"].borrows == ["copy"]
    assert [experiment.methods["svm"].on(name).params for name in ("here", "copy")] == [{}, {"C": 5}]


def test_without_any_target_the_reasons_are_given(config):
    del config["apply"], config["datasets"]["here"]
    with pytest.raises(InputError, match=r"(?s)nothing to run.*absent\.tsv"):
        load_experiment(config)


def test_tables_about_a_lost_dataset_do_not_linger(config, tmp_path):
    stale = ["kdvs/web/terms.tsv", "tables/applied.tsv", "tables/cross_study.tsv"]
    kept = ["kdvs/here/terms.tsv", "kdvs/web/chunks/0.npz", "tables/auc.tsv"]
    for name in stale + kept:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    remove_stale_tables(tmp_path, load_experiment(config))
    assert [name for name in stale + kept if (tmp_path / name).exists()] == kept


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "nb", "select": {"test": "t"}}, "needs a limit"),
        ({"method": "nb", "select": {"test": "walch", "top": 5}}, "Did you mean 'welch'"),
        ({"method": "kdvs", "merge": "combat"}, "level: genes"),
        ({"method": "trl", "merge": "combat"}, "already learns from the sources"),
        ({"method": "nb", "unlabelled": {"leftover": True}}, "These can: lds"),
        ({"method": "lds", "unlabelled": {"from": ["wbe"]}}, "'wbe' is not a dataset"),
        ({"method": "svm", "published_params": {"C": 2}}, "protocol: both"),
        ({"method": "svm", "dataset_params": {"web": {"C": -1}}}, "'C' parameter"),
    ],
)
def test_steps_that_cannot_work_are_refused(config, change, message):
    del config["comparisons"]
    with pytest.raises(InputError, match=message):
        load_experiment(config | {"methods": [change]})
