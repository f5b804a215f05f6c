import pandas as pd

from exprbench.tables import read_table, write_table


def test_text_cannot_run_as_a_formula_and_reads_back_unchanged(tmp_path):
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1"]
    plain = ["-", "+", "-1", "ER+", "NA", "007", 'a "b"', "a\tb", "é"]
    table = pd.DataFrame({"=name": risky + plain, "score": -0.1, "flag": True})
    write_table(table, tmp_path / "t.tsv")
    raw = pd.read_csv(tmp_path / "t.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert raw["'=name"].tolist() == [f"'{cell}" for cell in risky] + plain
    assert set(raw["score"]) == {"-0.1"} and set(raw["flag"]) == {"true"}
    assert read_table(tmp_path / "t.tsv", text=["'=name"]).equals(table)
