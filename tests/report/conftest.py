from types import SimpleNamespace

import pytest

from report_examples import real_run, write_study


@pytest.fixture(scope="session")
def full_run(tmp_path_factory):
    """A saved run with analyses, an optimistic method, missing results, and names that look like code."""
    inputs, folder = tmp_path_factory.mktemp("inputs"), tmp_path_factory.mktemp("full")
    classes = ("=$\\frac$+1", "<img src=x>")
    design = {
        "classes": classes,
        "shift": 1.2,
        "genes": ["@SUM(1)</td>", *(f"G{number}" for number in range(59))],
        "batch": lambda y: ["-cmd", '"><script>'] * (len(y) // 2),
    }
    datasets = {
        name: write_study(inputs, name, seed, **design) | ({} if name == "1e3" else {"family": "f"})
        for seed, name in enumerate(["007", "1e3", "NA"])
    }
    methods = [
        {"method": "rl", "genes": design["genes"][:1]},
        "trl",
        "svm",
        {"method": "lda", "id": "paper", "protocol": "published"},
        {"method": "nb", "id": "unmeasured", "genes": ["<i>gene</i>"]},
    ]
    results = real_run(
        datasets,
        methods,
        analyses=["shuffled_labels", "learning_curve", "cross_study"],
        shuffled_labels={"shuffles": 2},
        learning_curve={"sizes": [3, 5]},
        random_lists=0,
        apply=[{"train": "007", "to": "NA"}],
        mirror="https://ann:s3cret@127.0.0.1/data?token=s3cret",
    )
    results.save(folder)
    return SimpleNamespace(results=results, folder=folder, classes=classes)
