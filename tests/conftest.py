import os
from pathlib import Path

import pytest

# Tests run side by side, and small matrices gain nothing from threads.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session")
def shared():
    """The folder of real GEO files and cohorts that is too large, or not ours, to ship."""
    folder = os.environ.get("EXPRBENCH_SHARED")
    if not folder:
        pytest.skip("set EXPRBENCH_SHARED to a folder with mirror/, data/ and geo-extras/")
    return Path(folder)
