import os
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from exprbench.data.load import load_dataset, study_from_frames
from exprbench.errors import InputError

LABEL = {"field": "kind", "positive": "tumour", "negative": "normal"}
CASES = Path(__file__).parent / "cases"


def test_frames_give_the_study_that_files_give(load, matrix, table):
    matrix.index = [gene.replace("TP53", "P53") for gene in matrix.index]
    table["patient"] = [1, 1, 2, 2, 3, None]
    expected = load(group="patient")
    for fields in (
        table.drop(columns="sample"),
        table[::-1].reset_index(drop=True),
        table.set_index("sample")[::-1],
    ):
        study = study_from_frames("mine", matrix.T, fields, {"label": LABEL, "group": "patient"})
        np.testing.assert_array_equal(study.values, expected.values)
        assert study.features.equals(expected.features)
        assert study.samples["label"].equals(expected.samples["label"])
        assert study.samples["group"].fillna("").tolist() == ["1", "1", "2", "2", "3", ""]


def test_frames_without_names():
    values, label = np.arange(360.0).reshape(12, 30), {"field": "y", "classes": [0, 1]}
    fields = pd.DataFrame({"y": [0, 1] * 6})
    study = study_from_frames("d", pd.DataFrame(values), fields, {"label": label})
    np.testing.assert_array_equal(study.values, values)
    assert study.features["gene"].tolist() == [str(n) for n in range(30)]
    assert study.samples["label"].to_dict() == {str(n): str(n % 2) for n in range(12)}
    with pytest.raises(InputError, match="it has 11 rows, but the matrix has 12 samples"):
        study_from_frames("d", pd.DataFrame(values).rename("s{}".format), fields[1:], {"label": label})


def damaged(content, rng):
    """Return the bytes with a few lines, cells or characters lost, repeated or replaced."""
    odd = [
        b"",
        b'"',
        b"\t",
        b",",
        b"\n",
        b"#",
        b"NA",
        b"1,234",
        b"inf",
        b"-1e999",
        b"TP53",
        b"\0",
        b" ",
        b"*",
    ]
    for _ in range(rng.randint(1, 4)):
        mark = rng.choice([b"\n", b"\n", b"\t", b",", b"."])
        parts = content.split(mark)
        at = min(int(rng.expovariate(rng.choice([0.7, 0.05]))), len(parts) - 1)
        end = rng.choice([at, at + 1, at + 1, at + 3, len(parts)])
        parts[at:end] = rng.choice([[], [rng.choice(odd)], [rng.choice(parts)], [rng.choice(odd)] * 3])
        content = mark.join(parts)
    return content


def test_a_damaged_file_gives_a_study_or_a_message(tmp_path, monkeypatch):
    """Any other exception fails the test. Set FUZZ_SEEDS to FIRST:LAST for a longer run."""
    monkeypatch.chdir(tmp_path)
    blocks = {case: yaml.safe_load((case / "dataset.yaml").read_text()) for case in sorted(CASES.iterdir())}
    cases = [case for case, block in blocks.items() if "geo" not in block and not (case / "counts").exists()]
    loaded = 0
    for seed in range(*map(int, os.environ.get("FUZZ_SEEDS", "0:60").split(":"))):
        rng = random.Random(seed)
        case = rng.choice(cases)
        files = sorted(path for path in case.iterdir() if path.suffix != ".yaml")
        victim = rng.choice(files)
        for path in files:
            Path(path.name).write_bytes(
                damaged(path.read_bytes(), rng) if path == victim else path.read_bytes()
            )
        with suppress(InputError):
            study = load_dataset(f"seed {seed}", blocks[case] | rng.choice([{}, {"label": "none"}]))
            assert study.values.shape == (len(study.samples), len(study.features))
            loaded += 1
    assert loaded
