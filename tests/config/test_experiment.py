import json

import pytest
import yaml

from exprbench.config.experiment import Config
from exprbench.errors import InputError
from exprbench.paths import ROOT
from exprbench.plan.load import load_experiment

DATASET = {
    "expression": "bundled:example/gse3143.expr.tsv.gz",
    "samples": "bundled:example/gse3143.samples.tsv",
    "label": {"field": "er", "positive": "positive", "negative": "negative"},
}


def load(text):
    return load_experiment({"datasets": {"a": DATASET}} | (yaml.safe_load(text) or {}))


def test_keys_left_out_or_empty_get_their_defaults():
    experiment = load("cv:")
    assert experiment.config.cv.folds == 10
    assert experiment.datasets["a"].normalise.collapse == "highest_mean"
    assert len(experiment.runs) == 14


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metods: [rl]", "unknown key 'metods'. Did you mean 'methods'?"),
        ("cv: {fold: 5}", "cv: unknown key 'fold'. Did you mean 'folds'?"),
        ("cv: {scheme: LOO}", "cv.scheme: 'LOO' is not allowed. Did you mean 'loo'?"),
        ("cv: {folds: ten}", "cv.folds: expected a whole number, but found 'ten'"),
        ("methods: rl", "methods: expected a list"),
        ("methods: [midclas]", "unknown method 'midclas'. Did you mean 'midclass'?"),
        ("methods: [rl, rl]", "Give each its own `id`"),
        (
            "methods: [{method: rl, params: {mincf: 0.9}}]",
            "unknown parameter 'mincf'. Did you mean 'min_cf'?",
        ),
        ("methods: [{method: rl, params: {min_cf: 95}}]", "'min_cf' parameter"),
        ("methods: [{method: trl, params: {sources: [a]}}]", "unknown parameter 'sources'"),
        ("methods: [sklearn.svm.NoSuch]", "cannot build sklearn.svm.NoSuch"),
        ("methods: [sklearn.svm.SVR]", "not a scikit-learn classifier"),
        ("methods: [{method: rl, id: ../up}]", "Names become file names"),
        ('name: "a\\n"', "Names become file names"),
        ("name: $(date)", "Names become file names"),
        ("targets: [A]", "'A' is not a labelled dataset. Did you mean 'a'?"),
        ("comparisons: [[rl, knn]]", "'knn' is not a listed method"),
        ("comparisons: [[rl, nb], [nb, rl]]", "List a pair once"),
        ("apply: [{train: a, to: a}]", "'a' is not another dataset"),
        ("analyses: [cross_study]", "needs two labelled datasets"),
    ],
)
def test_a_fault_is_named_with_its_fix(text, message):
    with pytest.raises(InputError) as caught:
        load(text)
    assert message in str(caught.value)


def test_a_family_cannot_name_a_path():
    with pytest.raises(InputError, match="Names become file names"):
        load_experiment({"datasets": {"a": DATASET | {"family": "../up"}}})


def test_a_repeated_key_is_not_dropped_silently(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("datasets:\n  a: {geo: GSE1}\n  a: {geo: GSE2}\n")
    with pytest.raises(InputError, match="'a' is on lines 2 and 3"):
        load_experiment(yaml.safe_load(path.read_text()), [path])


def test_exponents_are_numbers_and_grids_are_variants():
    experiment = load("cv: {seed: 1e3}\nmethods: [{method: plr, grid: {C: [1e-4, 1]}}, sklearn.svm.NuSVC]")
    assert experiment.config.cv.seed == 1000
    found = {name: variant.params for name, variant in experiment.methods.items()}
    assert found == {"plr_C-0.0001": {"C": 0.0001}, "plr_C-1": {"C": 1}, "NuSVC": {}}


def test_the_schema_file_is_up_to_date():
    stored = json.loads((ROOT / "workflow/schemas/config.schema.json").read_text())
    assert stored == Config.model_json_schema(), "run scripts/dev/write_schema.py"
