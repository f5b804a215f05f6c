import pytest

from exprbench.errors import InputError
from exprbench.plan.load import load_experiment

DATASET = {"expression": "web.tsv", "label": {"field": "class", "positive": "ill", "negative": "well"}}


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
def test_steps_that_cannot_work_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        load_experiment({"datasets": {"web": DATASET}, "methods": [change]})
