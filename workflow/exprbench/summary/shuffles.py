"""Set each AUC against what shuffled labels gave."""

from typing import Any

import pandas as pd

from exprbench.errors import OK

BEST = "(best method)"
_COLUMNS = (
    "dataset method auc null_mean null_low null_high shuffles p_permutation p_against_best status optimistic"
)


def _permutation_p(observed: float, null: pd.Series) -> float:
    return float((1 + (null >= observed - 1e-12).sum()) / (1 + len(null)))


def _against(observed: float, null: pd.Series, best: pd.Series) -> dict[str, Any]:
    return {
        "auc": observed,
        "null_mean": null.mean(),
        "null_low": null.quantile(0.025),
        "null_high": null.quantile(0.975),
        "shuffles": len(null),
        "p_permutation": _permutation_p(observed, null),
        "p_against_best": _permutation_p(observed, best),
        "status": OK,
    }


def permutation_table(nulls: pd.DataFrame, aucs: pd.DataFrame) -> pd.DataFrame:
    """Set each observed AUC against its own null, and against that of the best method in each shuffle."""
    rows = []
    for dataset, observed in aucs.groupby("dataset", sort=False):
        fitted = observed[observed["status"] == OK]
        own = nulls[(nulls["dataset"] == dataset) & nulls["method"].isin(fitted["method"])].dropna(
            subset="auc"
        )
        best = own.groupby("shuffle")["auc"].max()
        columns = observed[["method", "auc", "status", "optimistic"]]
        for method, area, status, optimistic in columns.itertuples(index=False):
            null = own.loc[own["method"] == method, "auc"]
            reason = "no shuffle could be fitted" if status == OK else status
            found = _against(area, null, best) if len(null) else {"status": reason}
            rows.append({"dataset": dataset, "method": method, "optimistic": optimistic} | found)
        if len(best):
            key = {"dataset": dataset, "method": BEST, "optimistic": fitted["optimistic"].any()}
            rows.append(key | _against(fitted["auc"].max(), best, best))
    return pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"shuffles": "Int64"})
