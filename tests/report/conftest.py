import pytest

from exprbench.report.page import write_report
from report_examples import add_other_analyses, add_shuffles, simulated_run


@pytest.fixture(scope="session")
def full_run(tmp_path_factory):
    """A run with every analysis, an optimistic method, a missing figure, and names that look like code."""
    shifts = {"rl": 0.5, "trl": 1, "svm": 2, "paper": 3}
    run = simulated_run(
        tmp_path_factory.mktemp("full"),
        {"007": shifts, "1e3": shifts | {"trl": "no <i>source</i>"}, "NA": shifts},
        specs={name: {"family": "f"} for name in ("007", "1e3", "NA")},
        methods=["rl", "trl", "svm", {"method": "lda", "id": "paper", "protocol": "published"}],
        classes=("=$\\frac$+1", "<img src=x>"),
        genes=["@SUM(1)</td>", *(f"G{number}" for number in range(29))],
        batch=lambda y: ["-cmd", '"><script>'] * (len(y) // 2),
        mirror="https://ann:s3cret@mirror.example/data?token=s3cret",
    )
    add_shuffles(run, 0.5)
    add_other_analyses(run)
    write_report(run)
    return run
