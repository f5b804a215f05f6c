import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import exprbench
from workspace import Workspace


def test_three_oddly_named_classes_under_leave_one_out(tmp_path):
    space = Workspace(
        tmp_path, datasets=["two"], methods=["rl", "plr"], cv={"scheme": "loo", "max_pairs": 10}
    )
    samples = pd.read_csv(tmp_path / "two.csv")
    names = ["=none", "<b>low</b>", "$high$"]
    samples["level"] = samples["er_level"].map({0: names[0], 1: names[1], 2: names[1], 3: names[2]})
    samples.to_csv(tmp_path / "two.csv", index=False)
    space.config["datasets"]["two"]["label"] = {"field": "level", "classes": names}
    space.run_here().save(space.results)

    predictions = space.table("predictions").query("method == 'plr'")
    assert set(predictions["positive"]) == {"'=none", *names[1:]}
    assert len(predictions.query("repeat == 0")) == 3 * 40
    fits = predictions.query("repeat > 0").groupby(["repeat", "fold", "positive"])
    areas = [roc_auc_score(fit["label"] == fit["positive"], fit["score"]) for _, fit in fits]
    assert space.table("auc")["auc"][1] == pytest.approx(sum(areas) / len(areas))
    assert "<b>low" not in (space.results / "report.html").read_text()


def test_a_run_writes_no_file(tmp_path, monkeypatch):
    space = Workspace(tmp_path, methods=["trl"])
    space.command_line()
    monkeypatch.chdir(tmp_path)
    before = sorted(tmp_path.rglob("*"))
    assert exprbench.run("experiment.yaml", progress=False).auc["status"].tolist() == ["ok", "ok"]
    X = pd.read_csv("one values.tsv", sep="\t", index_col=0).T
    y = pd.read_csv("one.csv", index_col=0)["er"]
    assert exprbench.benchmark(X, y, ["nb"], progress=False).auc["auc"][0] > 0.7
    assert sorted(tmp_path.rglob("*")) == before
