"""Run the peers that are not Python 3 libraries, and fetch the ALL data from R.

A peer gets a folder with a file of raw doubles for each array. It writes its CPU seconds, without
start-up and reading, and then its result to the file `answer`, or exits with 3 if it lacks a package.
"""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import ArrayLike

from exprbench.arrays import Bools, Floats, Ints

_PEERS = Path(__file__).parent / "peers"
_NOT_INSTALLED = 3
_EXPORT_ALL = """
if (!suppressMessages(require(ALL))) quit(status = 3)
data(ALL)
class <- match(ALL$mol.biol, c("NEG", "BCR/ABL"), nomatch = 0) - 1
writeBin(c(ncol(ALL), class, exprs(ALL)), file.path(commandArgs(TRUE), "answer"))
"""


class NotInstalled(Exception):
    """A program or package that the benchmark can do without."""


def _call(command: list[str], arrays: dict[str, ArrayLike]) -> tuple[float, Floats]:
    if not shutil.which(command[0]):
        raise NotInstalled
    with TemporaryDirectory() as folder:
        for name, array in arrays.items():
            np.asarray(array, dtype=float).tofile(Path(folder, name))
        run = subprocess.run([*command, folder], capture_output=True, text=True)
        if run.returncode == _NOT_INSTALLED:
            raise NotInstalled
        if run.returncode:
            raise RuntimeError(f"{command[0]} failed:\n{run.stderr}")
        answer = np.fromfile(Path(folder, "answer"))
    return answer[0], answer[1:]


def in_r(task: str, **arrays: ArrayLike) -> tuple[float, Floats]:
    return _call(["Rscript", str(_PEERS / "peers.R"), task], arrays)


def in_weka(jar: str, task: str, **arrays: ArrayLike) -> tuple[float, Floats]:
    if not Path(jar).is_file():
        raise NotInstalled
    return _call(["java", "-cp", jar, str(_PEERS / "TimeWeka.java"), task], arrays)


def in_l1l2py(python: str, **arrays: ArrayLike) -> tuple[float, Floats]:
    if not shutil.which(python) or subprocess.run([python, "-V"], capture_output=True).returncode:
        raise NotInstalled  # a version manager's shim may exist with no Python behind it
    return _call([python, str(_PEERS / "nested_selection.py2")], arrays)


@cache
def all_samples() -> tuple[Floats, Ints]:
    """Return ALL's 128 x 12,625 values, and 1 for BCR/ABL, 0 for no known fusion or -1 for another."""
    count, numbers = _call(["Rscript", "-e", _EXPORT_ALL.strip().replace("\n", "; ")], {})
    classes, values = np.split(numbers, [int(count)])
    return values.reshape(len(classes), -1), classes.astype(np.int64)


def leukaemia(n_samples: int = 111, n_genes: int | None = None) -> tuple[Floats, Ints]:
    """Return the first of the 111 samples of classes 0 and 1, on all probes or on random ones."""
    X, y = all_samples()
    labelled: Bools = y >= 0
    genes = np.sort(np.random.default_rng(0).permutation(X.shape[1])[:n_genes])
    return X[labelled][:n_samples].take(genes, axis=1), y[labelled][:n_samples]
