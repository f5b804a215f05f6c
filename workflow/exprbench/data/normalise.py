"""From values as supplied to normalised log values by probe and by gene. No step here is given a label."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.config.dataset import DatasetSettings
from exprbench.config.normalisation import NormaliseSettings
from exprbench.data.annotation import ARRAY_PROBES
from exprbench.data.cells import listed
from exprbench.data.counts import log_cpm, tmm_factors, well_counted
from exprbench.data.dataset import Dataset, in_row_order
from exprbench.data.plausible import blank_missing_code, check_kind, check_samples_vary, check_totals
from exprbench.data.quantiles import quantile_normalise
from exprbench.data.record import Record
from exprbench.data.scale import Origin, detect_values, is_logged_tpm
from exprbench.data.study import FEATURE_COLUMNS, Study
from exprbench.errors import InputError

# Affymetrix and Agilent controls, ERCC spike-ins, and the tallies that HTSeq and STAR append.
_CONTROLS = (
    r"(?i)AFFX|ERCC-\d{5}|__[a-z]|N_(unmapped|multimapping|noFeature|ambiguous)$|"
    r"DarkCorner|GE_BrightCorner|\(-\)3xSLv1|\(\+\)E1A_"
)
_PERCENTILES = [5, 25, 50, 75, 95]
# With fewer, most features may truly differ between samples, and equal distributions would erase that.
_FEATURES_FOR_QUANTILES = 500


@dataclass
class _Work:
    """The matrix, samples by features, as the steps change it.

    With `alone`, no feature is judged by the cohort, so that a sample's score does not depend on its company.
    """

    values: Floats
    samples: pd.Index
    features: pd.DataFrame
    record: Record
    alone: bool

    def keep(self, kept: Bools, reason: str) -> None:
        if not kept.any():
            raise InputError(f"no feature is left once these are removed: {reason}. See `normalise`.")
        if not kept.all():
            self.record.remove("feature", self.features.index[~kept].tolist(), reason)
            self.values, self.features = self.values.compress(kept, axis=1), self.features[kept]

    def keep_highest(self, scores: Floats, count: int, reason: str) -> None:
        kept = np.zeros(len(scores), dtype=bool)
        kept[np.argsort(-scores, kind="stable")[:count]] = True
        self.keep(kept, reason)


def normalise(
    study: Study, folder: str | Path | None = None, block: DatasetSettings | Mapping[str, Any] | None = None
) -> Dataset:
    """Normalise a study by the `values` and `normalise` keys of its config block. Save it in any `folder`."""
    settings = block if isinstance(block, DatasetSettings) else _without_files(block or {})
    steps, record = settings.normalise, copy.deepcopy(study.record)
    alone = settings.scored_only or len(study.values) <= 2
    work = _Work(in_row_order(study.values), study.samples.index, study.features, record, alone)
    try:
        _normalise(work, settings.values, steps)
    except InputError as error:
        raise InputError(f"Dataset '{study.name}': {error}") from None
    probes = pd.DataFrame(work.values, index=work.samples, columns=work.features.index, copy=False)
    genes = probes if steps.collapse == "none" else _collapse(work, steps.collapse)
    record.facts |= {"samples": len(probes), "probes": probes.shape[1], "genes": genes.shape[1]}
    dataset = Dataset(
        name=study.name,
        classes=study.classes,
        record=record.summary(),
        samples=study.samples,
        fields=study.fields,
        features=work.features[FEATURE_COLUMNS],
        probes=probes,
        genes=genes,
        removed=record.removed_table(),
    )
    if folder is not None:
        dataset.save(folder)
    return dataset


def _without_files(block: Mapping[str, Any]) -> DatasetSettings:
    """The values are read already, so the block need not say where they are."""
    return DatasetSettings.of({"expression": "(in memory)", **block})


def _normalise(work: _Work, kind: str, steps: NormaliseSettings) -> None:
    facts = work.record.facts
    if steps.drop_controls:
        work.keep(~np.asarray(work.features.index.str.match(_CONTROLS)), "a control")
    blank_missing_code(work.values, work.record)
    if not np.isfinite(work.values).all():
        _drop_gapped(work, steps.max_missing)
    check_samples_vary(work.values, work.samples)

    logged = np.zeros(len(work.values), dtype=bool)
    facts["values_detected"] = kind == "auto"
    if kind == "auto":
        kind, logged = detect_values(work.values, _origin(work))
        work.record.step(f"Detected the values as: {kind}.")
        if kind == "fpkm":
            check_totals(work.values, logged)
    elif steps.log or kind == "counts":
        check_kind(work.values, kind)
    facts |= {"values": kind, "logged": steps.log and kind != "log", "imputed_cells": 0}
    facts["already_logged"] = work.samples[logged].tolist()

    before = _scale_counts(work, steps) if kind == "counts" else _take_logs(work, kind, logged, steps)
    _drop_constant(work, steps)
    quantile = steps.quantile
    if quantile == "auto":
        like_array = kind in ("intensity", "ratio") or (kind == "log" and not is_logged_tpm(work.values))
        quantile = like_array and work.values.shape[1] >= _FEATURES_FOR_QUANTILES
    facts["quantile_normalised"] = quantile
    if quantile:
        quantile_normalise(work.values)
        work.record.step("Quantile-normalised the samples.")
    _impute(work)
    _filter(work, steps)
    facts["quantiles"] = {
        "percentiles": _PERCENTILES,
        "samples": work.samples.tolist(),
        "before": before,
        "after": [_percentiles(row) for row in work.values],
    }


def _drop_gapped(work: _Work, limit: float) -> None:
    # The log of zero is low, not missing.
    if (minus := np.isneginf(work.values)).any():
        work.values[minus] = work.values[np.isfinite(work.values)].min()
    work.values[np.isinf(work.values)] = np.nan
    missing = np.isnan(work.values).mean(axis=0)
    work.keep((missing <= limit) & (missing < 1), f"missing in more than {min(limit, 0.99):.0%} of samples")
    if (empty := np.isnan(work.values).all(axis=1)).any():
        raise InputError(f"no value is left in {listed(work.samples[empty])}. Remove them with `drop`.")


def _origin(work: _Work) -> Origin:
    facts = work.record.facts
    if "origin" in facts:
        return facts["origin"]
    if facts.get("feature_ids") == "ensembl":
        return "sequencing"
    return "array" if np.mean(work.features.index.str.match(ARRAY_PROBES)) > 0.5 else "unknown"


def _drop_constant(work: _Work, steps: NormaliseSettings) -> None:
    if steps.drop_constant and not work.alone:
        work.keep(np.nanmax(work.values, axis=0) > np.nanmin(work.values, axis=0), "the same in every sample")


def _percentiles(row: Floats) -> list[float]:
    ordered = np.sort(row.astype(np.float32))  # twice as fast, and exact enough for a picture
    positions = np.multiply(_PERCENTILES, (np.searchsorted(ordered, np.float32("nan")) - 1) / 100)
    below, above = ordered[positions.astype(int)], ordered[np.ceil(positions).astype(int)]
    return (below + (above - below) * (positions % 1)).round(4).tolist()


def _scale_counts(work: _Work, steps: NormaliseSettings) -> list[list[float]]:
    """Turn counts into counts per million, and return the samples' percentiles before that."""
    if steps.floor or steps.ceiling:
        raise InputError("`floor` and `ceiling` do not apply to counts. Remove them, or set `values`.")
    _impute(work)
    _check_libraries(work)
    reads = work.values.sum(axis=1)
    if (shallow := reads < np.median(reads) / 50).any():
        work.record.note(
            f"{listed(work.samples[shallow])}: under 2% of the usual number of reads. "
            "If those libraries failed, remove them with `drop`."
        )
    if steps.drop_low_counts and not work.alone:
        work.keep(well_counted(work.values), "too few reads")
        _check_libraries(work)
    elif steps.drop_constant and not work.alone:
        work.keep(work.values.sum(axis=0) > 0, "no reads")
    before = [_percentiles(np.log2(row + 1) if steps.log else row) for row in work.values]
    sizes = work.values.sum(axis=1) * (tmm_factors(work.values) if steps.tmm else 1)
    if steps.log:
        work.values = log_cpm(work.values, sizes, sizes if work.alone else sizes.mean())
    else:
        work.values *= 1e6 / sizes[:, None]
    factors = ", with TMM factors" if steps.tmm else ""
    work.record.step(f"Took {'log2 ' if steps.log else ''}counts per million{factors}.")
    return before


def _check_libraries(work: _Work) -> None:
    if (empty := work.values.sum(axis=1) == 0).any():
        names = work.samples[empty]
        raise InputError(f"{listed(names)}: no reads. Remove such samples: `drop: {{sample: [{names[0]}]}}`.")


def _take_logs(work: _Work, kind: str, logged: Bools, steps: NormaliseSettings) -> list[list[float]]:
    """Floor, cap and log the samples that need it, and return the samples' percentiles after that."""
    floor, ceiling, log = steps.floor, steps.ceiling, steps.log and kind != "log"
    if log and floor is None and kind == "intensity":
        floor = 1
    elif log and floor is None and kind == "ratio":
        floor = float(np.min(work.values, where=work.values > 0, initial=1))
    if floor is not None or ceiling is not None:
        np.clip(work.values, floor, ceiling, out=work.values, where=~logged[:, None])
        limits = [f"{name} {at:g}" for name, at in (("floor", floor), ("ceiling", ceiling)) if at is not None]
        work.record.step(f"Limited the values: {', '.join(limits)}.")
    if log:
        shift = kind in ("tpm", "fpkm")
        np.add(work.values, shift, out=work.values, where=~logged[:, None])
        np.log2(work.values, out=work.values, where=~logged[:, None])
        work.record.step("Took log2(x + 1)." if shift else "Took log2.")
    if logged.any():
        work.record.note(f"The scales are mixed: {listed(work.samples[logged], 10)} were logged already.")
    return [_percentiles(row) for row in work.values]


def _impute(work: _Work) -> None:
    missing = np.isnan(work.values)
    gapped = np.flatnonzero(missing.any(axis=0))
    if not len(gapped):
        return
    for columns in np.array_split(gapped, len(gapped) // 2000 + 1):
        block, gaps = work.values[:, columns], missing[:, columns]
        ordered, present, each = np.sort(block, axis=0), (~gaps).sum(axis=0), np.arange(len(columns))
        medians = (ordered[(present - 1) // 2, each] + ordered[present // 2, each]) / 2
        work.values[:, columns] = np.where(gaps, medians, block)
    work.record.facts["imputed_cells"] = int(missing.sum())
    work.record.step(f"Filled {missing.sum():,} missing values with their feature's median.")


def _filter(work: _Work, steps: NormaliseSettings) -> None:
    def as_supplied() -> Floats:
        facts = work.record.facts
        return np.exp2(work.values) - (facts["values"] in ("tpm", "fpkm")) if facts["logged"] else work.values

    def remaining(share: float) -> int:
        return int(round(work.values.shape[1] * (1 - share), 6))

    if share := steps.drop_low_mean:
        work.keep_highest(as_supplied().mean(axis=0), remaining(share), f"in the lowest {share:.0%} by mean")
    if (steps.drop_low_cv or steps.top_variance) and len(work.values) < 2:
        raise InputError("a single sample cannot be filtered by variation.")
    if share := steps.drop_low_cv:
        supplied = as_supplied()
        variation = supplied.std(axis=0, ddof=1) / np.maximum(np.abs(supplied.mean(axis=0)), 1e-12)
        work.keep_highest(
            variation, remaining(share), f"in the lowest {share:.0%} by coefficient of variation"
        )
    if count := steps.top_variance:
        work.keep_highest(work.values.var(axis=0), count, f"not among the {count:,} most variable")


def _collapse(work: _Work, how: str) -> pd.DataFrame:
    """Return a column per gene, in the order in which the genes first appear."""
    genes = work.features["gene"]
    if genes.isna().all():
        genes = work.features.index.to_series()
    work.record.remove("gene", genes.index[genes.isna()].tolist(), "no single gene")
    codes, names = pd.factorize(genes)
    order = np.lexsort((-work.values.mean(axis=0), codes))
    order = order[codes[order] >= 0]
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    if len(starts) == len(codes):
        values = work.values
    elif how == "mean":
        sums = np.add.reduceat(work.values.take(order, axis=1), starts, axis=1)
        values = sums / np.diff(starts, append=len(order))
    else:
        values = work.values.take(order[starts], axis=1)
    if len(starts) < len(order):
        rule = "their mean" if how == "mean" else "the one with the highest mean"
        work.record.step(f"Reduced {len(order):,} features to {len(starts):,} genes, by {rule}.")
    return pd.DataFrame(values, index=work.samples, columns=pd.Index(names, name="feature"), copy=False)
