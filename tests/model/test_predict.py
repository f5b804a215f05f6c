import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from exprbench.cli import commands
from exprbench.errors import InputError
from exprbench.stats.auc import auc
from patients import benchmark, clinic, patients

WIDE = {"n_genes": 2500, "shift": 2.0}
METHODS = {
    "panel": {"method": "plr", "select": {"test": "t", "top": 10}},
    "joint": {"method": "plr", "select": {"test": "t", "top": 10}, "covariates": True},
    "clinical": "clinical",
}


def uneven_arrays(seed, n=60):
    """Each array has a brightness of its own, which normalising must remove."""
    X, y = patients(seed, n, **WIDE)
    return X.add(np.random.default_rng(seed).normal(0, 0.4, n), axis=0), y


@pytest.fixture(scope="module")
def results():
    X, y = uneven_arrays(1)
    return benchmark(X, y, METHODS, covariates=clinic(y))


@pytest.fixture(scope="module")
def new():
    return uneven_arrays(2, 200)


def test_a_sample_scores_the_same_alone_as_in_company(results, new):
    model, (X, y) = results.model("panel"), new
    together = model.predict(X[::-1])
    assert list(together["sample"]) == list(X.index[::-1])
    assert (together["predicted"] == y[::-1].to_numpy()).mean() > 0.9
    for alone in (X.iloc[[-1]], X.iloc[-1], X.iloc[[-1], ::-1]):
        pd.testing.assert_frame_equal(model.predict(alone), together[:1])
    probabilities = model.predict_proba(X)
    assert list(probabilities) == ["healthy", "ill"]
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert auc((y == "ill").to_numpy(), probabilities["ill"].to_numpy()) > 0.97


def test_a_panel_of_the_models_genes_is_about_as_accurate(results, new):
    model, (X, y) = results.model("panel"), new
    whole, panel = ((model.predict(each)["predicted"] == y.to_numpy()).mean() for each in (X, X[model.genes]))
    assert len(model.genes) == 10
    assert panel > whole - 0.04


def test_missing_genes_are_named_and_too_many_stop_it(results, new):
    model, X = results.model("panel"), new[0][:3]
    table = model.predict(X.drop(columns=model.genes[0]))
    assert table.attrs["missing"] == [model.genes[0]]
    assert list(table["n_missing"]) == [1, 1, 1]
    with pytest.raises(InputError, match=f"3 of the model's 10 features are missing.*{model.genes[2]}"):
        model.predict(X.drop(columns=model.genes[:3]))


def test_a_strange_sample_is_marked_and_an_empty_one_is_not_lost(results, new):
    model, X = results.model("panel"), new[0][:20].copy()
    X.loc[X.index[0], model.genes] += np.resize([6, -6], 10)
    X.iloc[1] = np.nan
    table = model.predict(X)
    assert table["far_from_training"][0]
    assert table["status"][1].startswith("left out")
    assert not table["far_from_training"][2:].any()


def test_covariates_come_with_the_frame_or_in_a_table(results, new, tmp_path):
    X, y = (part[:8] for part in new)
    fields, model = clinic(y), results.model("joint")
    expected = model.predict(X.join(fields))
    older = model.predict(X.join(fields.assign(age=fields["age"] + 20)))
    assert (older["score"] > expected["score"]).all()
    X.T.to_csv(tmp_path / "new.csv")
    pd.concat([fields, clinic(new[1][8:])]).to_csv(tmp_path / "clinic.csv", index_label="sample")
    from_files = model.predict(tmp_path / "new.csv", samples=str(tmp_path / "clinic.csv"))
    pd.testing.assert_frame_equal(from_files, expected)
    with pytest.raises(InputError, match="age"):
        model.predict(X)
    alone = results.model("clinical")
    assert np.allclose(alone.predict(tmp_path / "clinic.csv")["score"][:8], alone.predict(fields)["score"])


@pytest.mark.parametrize("name", ["new.tsv.gz", "new.xlsx", "new.parquet"])
def test_the_command_gives_what_python_gives(results, new, tmp_path, name):
    model, X, path = results.model("panel"), new[0][:3], tmp_path / name
    model.save(tmp_path / "m.model")
    write = {"gz": lambda t: t.to_csv(path, sep="\t"), "xlsx": lambda t: t.to_excel(path)}
    write.get(name.rpartition(".")[2], lambda t: t.to_parquet(path))(X.T.rename_axis("gene"))
    done = CliRunner().invoke(
        commands, ["predict", str(tmp_path / "m.model"), str(path)], catch_exceptions=False
    )
    assert np.allclose(
        pd.read_table(io.StringIO(done.stdout))["probability"], model.predict(X)["probability"]
    )
    assert "point to the class 'ill'" in done.stderr


def test_several_classes_get_a_probability_each():
    X, y = patients(1, 90, shift=2.5)
    y.iloc[::6], X.iloc[::6, 10:16] = "other", X.iloc[::6, 10:16] + 2.5
    model = benchmark(X, y, ["lda"]).model()
    probabilities = model.predict_proba(X)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert (probabilities.idxmax(axis=1) == y).mean() > 0.95


@pytest.mark.parametrize("rate", ["sensitivity", "specificity"])
def test_a_stated_rate_and_the_probabilities_hold_on_new_patients(rate):
    X, y = patients(99, 500, shift=0.7)
    reached, errors = [], []
    for seed in range(8):
        model = benchmark(*patients(seed, 80, shift=0.7), ["lda"], threshold={rate: 0.9}).model()
        table, label = model.predict(X), "ill" if rate == "sensitivity" else "healthy"
        reached.append((table["predicted"][y.to_numpy() == label] == label).mean())
        by_risk = table.assign(ill=y.to_numpy() == "ill").groupby(pd.qcut(table["probability"], 4))
        errors.append(by_risk["ill"].mean().to_numpy() - by_risk["probability"].mean().to_numpy())
    assert 0.87 < np.mean(reached) < 0.96
    assert np.abs(np.mean(errors, axis=0)).max() < 0.08
