"""From values as supplied to normalised log values by probe and by gene.

No step is given a label. The labels only tell whether depth or gaps follow the class: see `nuisance`.
"""

import copy
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from exprbench.arrays import Bools, Floats
from exprbench.config.dataset import DatasetSettings
from exprbench.config.normalisation import NormaliseSettings
from exprbench.data import counts, gaps, scale
from exprbench.data.cells import listed
from exprbench.data.dataset import Dataset, in_row_order
from exprbench.data.filters import collapse, filter_features
from exprbench.data.freezing import Reference, choose_anchors
from exprbench.data.frozen import FrozenNormalisation
from exprbench.data.nuisance import follows_class, missing_by_class
from exprbench.data.plausible import check_kind, check_samples_vary
from exprbench.data.quantiles import quantile_normalise
from exprbench.data.study import FEATURE_COLUMNS, Study
from exprbench.data.work import Work
from exprbench.errors import InputError

_PERCENTILES = [5, 25, 50, 75, 95]
# With fewer, most features may truly differ between samples, and equal distributions would erase that.
_FEATURES_FOR_QUANTILES = 500
_SAMPLES_TRIED_ALONE = 10


class _Libraries(NamedTuple):
    sizes: Floats  # after any thinning
    depths: Floats  # as supplied, in log2 over the mean of `sizes`
    some: pd.DataFrame  # a few libraries' counts of the genes that gave the sizes


def normalise(
    study: Study, folder: str | Path | None = None, block: DatasetSettings | Mapping[str, Any] | None = None
) -> Dataset:
    """Normalise a study by the `values` and `normalise` keys of its config block. Save it in any `folder`."""
    settings = block if isinstance(block, DatasetSettings) else _without_files(block or {})
    steps, record = settings.normalise, copy.deepcopy(study.record)
    alone = settings.scored_only or len(study.values) <= 2
    labels = study.samples["label"].mask(np.full(len(study.samples), alone))
    work = Work(in_row_order(study.values), study.samples.index, study.features, record, alone)
    try:
        frozen = _normalise(work, settings.values, scale.origin_of(study), labels, steps)
    except InputError as error:
        raise InputError(f"Dataset '{study.name}': {error}") from None
    probes = pd.DataFrame(work.values, index=work.samples, columns=work.features.index, copy=False)
    genes, gene_columns = collapse(work, steps.collapse)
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
        reference=Reference(frozen, gene_columns.fillna("").to_numpy(dtype=str)),
    )
    if folder is not None:
        dataset.save(folder)
    return dataset


def _without_files(block: Mapping[str, Any]) -> DatasetSettings:
    """The values are read already, so the block need not say where they are."""
    return DatasetSettings.of({"expression": "(in memory)", **block})


def _normalise(
    work: Work, kind: str, origin: scale.Origin, labels: pd.Series, steps: NormaliseSettings
) -> FrozenNormalisation:
    facts = work.record.facts
    if steps.drop_controls and "control" in work.features:
        work.keep(~work.features["control"].to_numpy(dtype=bool), "a control")
    kind, logged, inspected = _settle_kind(work, kind, origin, steps)
    looked_like = {kind, *(["tpm", "fpkm"] if kind in ("tpm", "fpkm") else [])}
    for row in inspected[:: len(inspected) // _SAMPLES_TRIED_ALONE + 1]:
        looked_like.update(scale.possible_kinds(row[None], origin))
    undetected = gaps.weakest(work.values, kind)
    uneven_gaps = _judge_gaps(work, undetected, labels, steps)
    check_samples_vary(work.values, work.samples)

    floor, libraries = 0.0, None
    if kind == "counts":
        _fill_counts(work, uneven_gaps)
        libraries, before = _scale_counts(work, labels, steps)
    else:
        floor = steps.floor or (scale.default_floor(work.values, inspected, kind) if steps.log else 0)
        before = _take_logs(work, kind, logged, floor, steps)
    if steps.drop_constant and not work.alone:
        work.keep(np.nanmax(work.values, axis=0) > np.nanmin(work.values, axis=0), "the same in every sample")

    quantile = steps.quantile
    if quantile == "auto":
        like_array = kind in ("intensity", "ratio") or (kind == "log" and not scale.is_logged_tpm(inspected))
        quantile = like_array and work.values.shape[1] >= _FEATURES_FOR_QUANTILES
    facts["quantile_normalised"] = quantile
    means = work.means()
    anchors = choose_anchors(work, means, libraries.some.columns if libraries else work.features.index)
    if quantile:
        quantile_normalise(work.values)
        work.record.step("Quantile-normalised the samples.")
    corrections = -libraries.depths.mean() if libraries else work.means() - means
    work.features = work.features.assign(correction=corrections)
    _fill(work, uneven_gaps)
    filter_features(work, steps)
    facts["quantiles"] = {
        "percentiles": _PERCENTILES,
        "samples": work.samples.tolist(),
        "before": before,
        "after": [_percentiles(row) for row in work.values],
    }

    probes, unused = work.features.index.to_numpy(dtype=str), np.zeros(0)
    shifts = libraries.depths if libraries else np.array(before)[:, -2] * quantile
    frozen = FrozenNormalisation(
        values=kind,
        looked_like=np.array(sorted(looked_like)),
        missing_is_low=steps.missing == "low",
        undetected=undetected,
        floor=float(floor),
        ceiling=float(steps.ceiling or 0),
        log=steps.log or kind == "log",
        tmm=steps.tmm,
        usual_size=float(libraries.sizes.mean()) if libraries else 0.0,
        anchor_size=1.0,
        quantile=quantile,
        collapse=steps.collapse,
        features=probes[:0],
        probes=probes,
        probe_genes=work.features["gene"].fillna("").to_numpy(dtype=str),
        probe_features=np.zeros(0, dtype=int),
        anchors=anchors.index.to_numpy(dtype=str),
        anchor_genes=anchors["gene"].to_numpy(dtype=str),
        anchor_levels=anchors["level"].to_numpy(),
        means=unused,
        corrections=work.features["correction"].to_numpy(),
        shift_weights=unused,
        shift_error=0.0,
        shift_spread=float(shifts.std()),
    )
    if not libraries:
        return frozen
    # TMM's reference is one sample, which a model may not hold. The anchors' levels stand in for it.
    judged = [
        frozen.library_size(row, frozen.anchor_levels) for row in libraries.some[anchors.index].to_numpy()
    ]
    sizes = libraries.sizes[work.samples.get_indexer(libraries.some.index)]
    return replace(frozen, anchor_size=float(np.median(sizes / judged)))


def _settle_kind(
    work: Work, kind: str, origin: scale.Origin, steps: NormaliseSettings
) -> tuple[str, Bools, Floats]:
    """Return the kind of values, which samples are logged already, and a spread of the others."""
    facts = work.record.facts
    facts["values_detected"] = kind == "auto"
    if kind == "auto":
        kind = facts.get("declared_values", "auto")
    code, coded = gaps.blank_codes(work.values, kind)
    if coded:
        work.record.step(f"Took {code:g}, in {coded:,} cells, to mean a missing value.")
    _check_measured(work)
    inspected, logged = scale.inspect_samples(work.values, may_be_mixed=kind == "auto")
    if kind == "auto":
        kinds = scale.possible_kinds(inspected, origin)
        if logged.any():  # then no library's size is known
            kinds = [each for each in kinds if each != "counts"] or ["fpkm"]
        # Without logs, the choice matters only for counts.
        if len(kinds) > 1 and (steps.log or "counts" in kinds):
            raise InputError(
                f"its values, from {np.nanmin(inspected):g} to {np.nanmax(inspected):g}, could be of several "
                "kinds. Add the right line to the dataset:"
                + "".join(f"\n  values: {each}  # {scale.KINDS[each]}" for each in kinds)
            )
        kind = kinds[0]
        work.record.step(f"Detected the values as: {kind}.")
    if (steps.log or kind == "counts") and not logged.any():
        check_kind(work.values, kind)
    facts |= {
        "values": "tpm" if kind == "shares" else kind,
        "logged": steps.log and kind not in scale.UNLOGGED,
        "imputed_cells": 0,
        "already_logged": work.samples[logged].tolist(),
    }
    return kind, logged, inspected


def _check_measured(work: Work) -> None:
    if (empty := ~np.isfinite(work.values).any(axis=1)).any():
        raise InputError(f"no value is left in {listed(work.samples[empty])}. Remove them with `drop`.")


def _judge_gaps(work: Work, undetected: float, labels: pd.Series, steps: NormaliseSettings) -> bool:
    """Fill what was not detected, drop features with many gaps, and say if the rest follow the class."""
    if np.isfinite(work.values).all():
        return False
    low = np.isneginf(work.values)
    if steps.missing == "low":
        low |= np.isnan(work.values)
    if low.any():
        work.values[low] = undetected
        work.record.step(f"Set {low.sum():,} values that were not detected to {undetected:g}.")
    missing = np.isnan(work.values)
    if steps.missing == "auto" and (marked := missing_by_class(missing, labels)).any():
        raise InputError(
            f"whether {listed(work.features.index[marked])} have a value follows the class. "
            "Say what a missing value means, by adding the right line to the dataset:\n"
            "  normalise: {missing: low}  # too little to detect, which may be a signal\n"
            "  normalise: {missing: failed}  # not measured, which is none"
        )
    share, limit = missing.mean(axis=0), steps.max_missing
    work.keep((share <= limit) & (share < 1), f"missing in more than {min(limit, 0.99):.0%} of samples")
    _check_measured(work)
    if steps.missing == "auto":
        return follows_class(np.isnan(work.values).mean(axis=1), labels)
    return steps.missing == "failed"


def _fill(work: Work, at_random: bool) -> None:
    if not (missing := int(np.isnan(work.values).sum())):
        return
    if at_random:
        gaps.fill_with_draws(work)
        how = "random draws from their feature, so that gaps cannot tell the classes apart"
    else:
        gaps.fill_with_medians(work.values)
        how = "their feature's median"
    work.record.facts["imputed_cells"] = missing
    work.record.step(f"Filled {missing:,} missing values with {how}.")


def _fill_counts(work: Work, at_random: bool) -> None:
    """Fill gaps at a common depth, or a filled count would have another library's."""
    if (missing := np.isnan(work.values)).any():
        given = work.values
        depths = np.maximum(np.nansum(given, axis=1), 1) / np.maximum(~missing @ work.means(), 1)
        work.values = given / depths[:, None]
        _fill(work, at_random)
        work.values = np.where(missing, work.values * depths[:, None], given)


def _percentiles(row: Floats) -> list[float]:
    ordered = np.sort(row.astype(np.float32))  # twice as fast, and exact enough for a picture
    positions = np.multiply(_PERCENTILES, (np.searchsorted(ordered, np.float32("nan")) - 1) / 100)
    below, above = ordered[positions.astype(int)], ordered[np.ceil(positions).astype(int)]
    return (below + (above - below) * (positions % 1)).round(4).tolist()


def _scale_counts(
    work: Work, labels: pd.Series, steps: NormaliseSettings
) -> tuple[_Libraries, list[list[float]]]:
    """Turn counts into counts per million. Also return the samples' percentiles before that."""
    if steps.floor or steps.ceiling:
        raise InputError("`floor` and `ceiling` do not apply to counts. Remove them, or set `values`.")
    reads = _reads(work.values, work.samples)
    if (shallow := reads < np.median(reads) / 50).any():
        work.record.note(
            f"{listed(work.samples[shallow])}: under 2% of the usual number of reads. "
            "If those libraries failed, remove them with `drop`."
        )
    sizing, sizes = _measure_libraries(work, steps)
    supplied = sizes
    if follows_class(sizes, labels) if steps.thin == "auto" else steps.thin:
        _thin(work, sizes)
        sizing, sizes = _measure_libraries(work, steps)
    rows = work.samples.argsort()[:: len(sizes) // (2 * _SAMPLES_TRIED_ALONE) + 1]
    some = pd.DataFrame(work.values[rows][:, sizing], work.samples[rows], work.features.index[sizing])
    if steps.drop_low_counts:
        work.keep(sizing | (steps.keep_on_off and counts.on_and_off(work.values)), "too few reads")
    else:
        work.keep(sizing, "no reads")
    before = [_percentiles(np.log2(row + 1) if steps.log else row) for row in work.values]
    for row, size in zip(work.values, sizes, strict=True):
        row[:] = counts.per_million(row, size, size if work.alone else sizes.mean(), steps.log)
    factors = ", with TMM factors" if steps.tmm else ""
    work.record.step(f"Took {'log2 ' if steps.log else ''}counts per million{factors}.")
    return _Libraries(sizes, np.log2(supplied / sizes.mean()), some), before


def _reads(values: Floats, samples: pd.Index) -> Floats:
    reads = values.sum(axis=1)
    if len(names := samples[reads == 0]):
        raise InputError(f"{listed(names)}: no reads. Remove such samples: `drop: {{sample: [{names[0]}]}}`.")
    return reads


def _measure_libraries(work: Work, steps: NormaliseSettings) -> tuple[Bools, Floats]:
    """Return the genes that count towards a library's size, and the sizes."""
    sizing = np.ones(work.values.shape[1], dtype=bool)
    if steps.drop_low_counts and not work.alone:
        sizing = counts.well_counted(work.values)
    elif steps.drop_constant and not work.alone:
        sizing = work.values.any(axis=0)
    if not sizing.any():
        raise InputError("every gene has too few reads. See `drop_low_counts` under `normalise`.")
    values = work.values.compress(sizing, axis=1)
    _reads(values, work.samples)
    return sizing, counts.library_sizes(values, steps.tmm)


def _thin(work: Work, sizes: Floats) -> None:
    """Scaling cannot make a shallow library as exact as a deep one, but the reverse can be done."""
    depth, by_id = max(sizes.min(), np.quantile(sizes, 0.1) / 2), work.by_id()  # not down to a failed library
    shares = np.minimum(depth / sizes, 1).round(6)
    for row, share, random in zip(work.values, shares, work.randoms("thin"), strict=True):
        row[by_id] = counts.thin(row[by_id], share, random)
    work.record.note(
        f"So that depth cannot tell the classes apart, the libraries were thinned to about {depth:,.0f} reads, "
        f"from a median of {np.median(sizes):,.0f}."
    )


def _take_logs(
    work: Work, kind: str, logged: Bools, floor: float, steps: NormaliseSettings
) -> list[list[float]]:
    """Floor, cap and log the samples that need it, and return the samples' percentiles after that."""
    for at in np.flatnonzero(~logged):
        scale.take_logs(work.values[at], kind, floor, steps.ceiling or 0, steps.log)
    if limits := [f"{name} {at:g}" for name, at in (("floor", floor), ("ceiling", steps.ceiling)) if at]:
        work.record.step(f"Limited the values: {', '.join(limits)}.")
    if steps.log and kind not in ("log", "beta"):
        formulas = {"tpm": "log2(x + 1)", "fpkm": "log2(x + 1)", "shares": "log2(1,000,000 x + 1)"}
        work.record.step(f"Took {'40 - Ct' if kind == 'ct' else formulas.get(kind, 'log2')}.")
    if logged.any():
        work.record.note(f"The scales are mixed: {listed(work.samples[logged], 10)} were logged already.")
    return [_percentiles(row) for row in work.values]
