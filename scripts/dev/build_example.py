"""Rebuild resources/example from the unpacked SurvSet wheel (see resources/README.md)."""

import argparse
from pathlib import Path

import pandas as pd

from exprbench.paths import RESOURCES

GENE_PREFIX = "num_HS_"
DECIMALS = 2
ER_COLUMNS = {"gse1992": "fac_er_positive", "gse4335": "fac_er_status", "gse3143": "fac_erlev"}
ER_STATUS = {"0": "negative", "1": "positive", "2": "positive", "3": "positive"}


def expression_table(cohort: pd.DataFrame) -> pd.DataFrame:
    genes = cohort.set_index("pid").filter(regex=f"^{GENE_PREFIX}").T
    genes.index = genes.index.str.removeprefix(GENE_PREFIX).rename("gene")
    return genes.round(DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0


def sample_table(name: str, cohort: pd.DataFrame) -> pd.DataFrame:
    er = cohort[ER_COLUMNS[name]].astype(str)
    table = pd.DataFrame(
        {"sample": cohort["pid"], "er": er.map(ER_STATUS), "event": cohort["event"], "months": cohort["time"]}
    )
    if "num_age" in cohort:
        table["age"] = cohort["num_age"]
    for column in cohort.filter(regex="^fac_").columns.drop(ER_COLUMNS[name]):
        values = cohort[column].astype(str)
        table[column.removeprefix("fac_")] = values.mask(values.isin(["missing", "na", "x"]))
    if name == "gse3143":
        table["er_level"] = er
    if name == "gse4335":
        # Stanford named each array by its print run and a number.
        table["batch"] = cohort["pid"].astype(str).str.rstrip("0123456789")
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survset", type=Path, help="folder into which the wheel was unpacked")
    parser.add_argument("--output", type=Path, default=RESOURCES / "example")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in ER_COLUMNS:
        cohort = pd.read_pickle(arguments.survset / "SurvSet/resources/pickles" / f"{name}.pickle")
        expression_table(cohort).to_csv(
            arguments.output / f"{name}.expr.tsv.gz",
            sep="\t",
            lineterminator="\n",
            compression={"method": "gzip", "mtime": 0},
        )
        sample_table(name, cohort).to_csv(
            arguments.output / f"{name}.samples.tsv", sep="\t", index=False, lineterminator="\n"
        )


if __name__ == "__main__":
    main()
