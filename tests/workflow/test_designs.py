import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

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
    space.run()

    predictions = space.table("predictions").query("method == 'plr'")
    assert set(predictions["positive"]) == {"'=none", *names[1:]}
    assert len(predictions.query("repeat == 0")) == 3 * 40
    fits = predictions.query("repeat > 0").groupby(["repeat", "fold", "positive"])
    areas = [roc_auc_score(fit["label"] == fit["positive"], fit["score"]) for _, fit in fits]
    assert space.table("auc")["auc"][1] == pytest.approx(sum(areas) / len(areas))
    assert "<b>low" not in (space.results / "report.html").read_text()
