import numpy as np
import pandas as pd
import pytest

from exprbench.data.load import load_dataset

GENES = "TP53 ESR1 EGFR MYC BRCA1 BRCA2 PTEN KRAS AKT1 CDH1 GATA3 FOXA1".split()  # noqa: SIM905


@pytest.fixture
def matrix():
    """Twelve genes by six samples."""
    values = np.random.default_rng(0).normal(7, 2, (len(GENES), 6)).round(2)
    return pd.DataFrame(values, pd.Index(GENES, name="gene"), [f"P-{n}" for n in range(1, 7)])


@pytest.fixture
def counts():
    """Sixty genes by twelve samples, with nothing between the odd and the even ones."""
    rng = np.random.default_rng(0)
    genes = [
        *GENES,
        *(f"{family}{n}" for family in ("CDK", "PSMD", "KLF", "NEK", "TLR", "FGF") for n in range(2, 10)),
    ]
    values = rng.poisson(rng.lognormal(6, 1.5, (60, 1)) * rng.lognormal(0, 0.2, (60, 12)))
    return pd.DataFrame(values, pd.Index(genes, name="gene"), [f"P-{n}" for n in range(1, 13)])


@pytest.fixture
def table(matrix):
    return pd.DataFrame({"sample": matrix.columns, "kind": ["normal", "tumour"] * 3})


@pytest.fixture
def load(tmp_path, monkeypatch, matrix, table):
    """Load m.tsv and s.tsv from a scratch folder, with keys changed or, if None, left out."""
    monkeypatch.chdir(tmp_path)

    def load(**changes):
        matrix.to_csv("m.tsv", sep="\t")
        table.to_csv("s.tsv", sep="\t", index=False)
        label = {"field": "kind", "positive": "tumour", "negative": "normal"}
        spec = {"expression": "m.tsv", "samples": "s.tsv", "label": label} | changes
        return load_dataset("mine", {key: value for key, value in spec.items() if value is not None})

    return load
