import pytest

from exprbench.errors import InputError
from exprbench.plan.availability import available, fetch, foreseen_missing, needs_fetching
from exprbench.plan.load import load_experiment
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


def left_of(config, missing=fetch):
    experiment = load_experiment(config)
    return available(experiment, missing(experiment))


@pytest.mark.parametrize("missing", [fetch, foreseen_missing])
def test_what_cannot_be_had_leaves_the_experiment(config, missing):
    experiment = left_of(config, missing)
    assert list(experiment.unavailable) == ["lost", "web", "series", "local"]
    assert "files.test/web.tsv" in experiment.unavailable["web"]
    assert experiment.runs == [("here", "rl")]
    assert experiment.sources("here") == experiment.applied == experiment.comparisons == []
    assert experiment.config.analyses == []


def test_it_is_tried_again(config, tmp_path):
    del config["datasets"]["series"]
    config["methods"][-1]["unlabelled"]["from"] = ["web"]
    with serving(tmp_path / "mirror") as server:
        config["mirror"] = server.url
        assert "404" in left_of(config).unavailable["web"]
        (tmp_path / "mirror/files.test/web.tsv").write_text("gene\ts1\n")
        assert needs_fetching(load_experiment(config))
        experiment = left_of(config)
    assert not needs_fetching(load_experiment(config))
    assert experiment.targets == ["here", "web"]
    assert experiment.methods["lds"].unlabelled_from == ("web",)


def test_a_wrong_checksum_or_mirror_is_still_an_error(config, tmp_path):
    (tmp_path / "mirror/files.test/web.tsv").write_text("gene\ts1\n")
    config["datasets"]["web"]["expression"]["sha256"] = "0" * 64
    with pytest.raises(InputError, match="config expects"):
        left_of(config)
    config["datasets"]["web"]["expression"] = "here.tsv"
    with pytest.raises(InputError, match="no folder typo"):
        left_of(config | {"mirror": "typo"})


def test_a_stand_in_takes_every_place_of_its_dataset(config):
    config["datasets"]["copy"] = config["datasets"]["here"]
    config["methods"].append({"method": "svm", "dataset_params": {"web": {"C": 5}}})
    experiment = left_of(config | {"stand_ins": {"web": "copy"}})
    assert ("copy", "nb") in experiment.runs
    assert ("here", "copy", "rl") in experiment.applied
    assert experiment.methods["lds"].unlabelled_from == ("copy",)
    assert [experiment.methods["svm"].on(name).params for name in ("here", "copy")] == [{}, {"C": 5}]


def test_without_any_target_the_reasons_are_given(config):
    del config["apply"], config["datasets"]["here"]
    with pytest.raises(InputError, match=r"(?s)nothing to run.*absent\.tsv"):
        left_of(config)
