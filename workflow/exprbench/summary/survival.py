"""How well an outcome is predicted over time, with every patient counted: the censored ones too."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.special import expit, logit, ndtr, ndtri

from exprbench.arrays import Bools, Floats
from exprbench.evaluation.metrics import decisions, rankings
from exprbench.evaluation.uncertainty import overlap_inflation
from exprbench.stats.scaling import standardise
from exprbench.stats.survival import PATIENT, kaplan_meier, log_hazard_ratio, risk_by

_LIMITS = ndtri([0.025, 0.975])


def _earlier_event(time: Floats, event: Bools) -> Floats:
    """Mark the pairs whose first is known to have had the event before the second."""
    return event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))


def _concordance(rows: pd.DataFrame, horizon: float | None) -> tuple[float, float, float]:
    """Return Harrell's C, or the weighted AUC at a horizon, with 95% limits. Folds are never mixed."""
    patient = pd.factorize(rows["group"])[0]
    score, time, event, weight = (rows[name].to_numpy() for name in ("score", "time", "event", "weight"))
    pairs, right = np.zeros((2, patient.max() + 1))
    for *_, at in rankings(rows):
        if horizon is None:
            counted = _earlier_event(time[at], event[at])
        else:
            early = event[at] & (time[at] <= horizon)
            counted = np.outer(weight[at] * early, weight[at] * ~early)
        ordered = counted * (1 + np.sign(score[at, None] - score[at])) / 2
        for total, by_pair in ((pairs, counted), (right, ordered)):
            np.add.at(total, patient[at], by_pair.sum(axis=0) + by_pair.sum(axis=1))
    if not pairs.any():
        return np.nan, np.nan, np.nan
    share, n = right.sum() / pairs.sum(), min(rows.loc[event, "group"].nunique(), len(pairs) / 2)
    # Each patient's influence gives the variance. Half a swapped patient keeps a perfect order uncertain.
    variance = np.sum((2 * (right - share * pairs) / pairs.sum()) ** 2) * overlap_inflation(rows)
    centre = np.clip(share, 0.25 / n, 1 - 0.25 / n)
    error = np.sqrt(max(variance, (0.25 / n) ** 2)) / (centre * (1 - centre))
    low, high = expit(logit(centre) + _LIMITS * error)
    return share, min(low, share), max(high, share)


def _patients(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a row per patient, at `high_risk` if most of their calls say so."""
    calls = decisions(rows).assign(high_risk=lambda calls: calls["predicted"] == calls["positive"])
    patients = calls.groupby(PATIENT, as_index=False).agg({"sample": "first", "high_risk": "mean"})
    return patients.assign(high_risk=patients["high_risk"] > 0.5)


def _hazard_ratio(patients: pd.DataFrame, covariates: Floats, inflation: float) -> tuple[float, ...]:
    columns = (patients[name].to_numpy() for name in ("time", "event", "high_risk"))
    estimate, error = log_hazard_ratio(*columns, covariates=covariates)  # type: ignore[misc]
    error *= np.sqrt(inflation)
    with np.errstate(over="ignore"):
        return np.exp(estimate), *np.exp(estimate + _LIMITS * error), 2 * ndtr(-abs(estimate / error))


def _independent(covariates: pd.DataFrame) -> Floats:
    """Fill the gaps with means, and drop what is redundant, such as one level of each field."""
    filled = standardise(covariates.fillna(covariates.mean()).fillna(0).to_numpy())
    return orth(filled, rcond=1e-8) * np.sqrt(len(filled))


def survival_tables(
    predictions: pd.DataFrame, follow_up: pd.DataFrame, horizon: float, covariates: pd.DataFrame | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield one method's rows of each table, from its predictions for labelled and censored samples."""
    rows = predictions.join(follow_up, on="sample", how="inner")
    patients, inflation = _patients(rows), overlap_inflation(rows)
    time, event = patients["time"].to_numpy(), patients["event"].to_numpy()
    row: dict[str, Any] = {
        "horizon": horizon,
        "n_patients": len(patients),
        "n_events": event.sum(),
        "n_censored": (~event & (time < horizon)).sum(),
        "risk": risk_by(horizon, time, event),
    }
    for name, until in (("c_index", None), ("weighted_auc", horizon)):
        row |= zip((name, f"{name}_low", f"{name}_high"), _concordance(rows, until), strict=True)
    adjustments = {"hazard_ratio": np.zeros((len(patients), 0))}
    if covariates is not None:
        adjustments["adjusted_hazard_ratio"] = _independent(covariates.loc[patients["sample"]])
    for name, others in adjustments.items():
        keys = (name + end for end in ("", "_low", "_high", "_p"))
        row |= zip(keys, _hazard_ratio(patients, others, inflation), strict=True)
    yield "survival", pd.DataFrame([row])
    yield "survival_predictions", rows
    for high_risk, own in patients.groupby("high_risk"):
        curve = kaplan_meier(own["time"].to_numpy(), own["event"].to_numpy())
        yield "kaplan_meier", curve.round(4).assign(risk_group="high" if high_risk else "low")
