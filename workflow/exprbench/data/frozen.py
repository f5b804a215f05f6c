"""A training set's normalisation as a saved model holds it, to treat each new sample on its own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from exprbench.arrays import Floats, Ints
from exprbench.data.codes import blank_codes, weakest
from exprbench.data.counts import per_million, size_against
from exprbench.data.quantiles import match_quantiles
from exprbench.data.scale import (
    KINDS,
    LARGEST_PANEL,
    SEQUENCED,
    TOP_OF_LOGS,
    UNLOGGED,
    Origin,
    default_floor,
    origin_of,
    possible_kinds,
    take_logs,
    top,
)
from exprbench.data.study import Study
from exprbench.errors import InputError, suggest

Texts = NDArray[np.str_]

_ENOUGH_ANCHORS = 500
_FAR = 4  # deviations


@dataclass(frozen=True, eq=False)
class FrozenNormalisation:
    """The fields are a stored format. In them "" means no gene, and a limit of 0 means none."""

    values: str  # the kind that was trained on
    looked_like: Texts  # what one training sample alone could pass for
    missing_is_low: bool
    undetected: float  # as supplied
    floor: float
    ceiling: float
    log: bool
    tmm: bool
    usual_size: float  # of a library, which sets the prior count; 0 but for counts
    anchor_size: float  # of a library in which the anchors' counts are their levels, unlogged
    quantile: bool
    collapse: str

    features: Texts
    probes: Texts  # those that give the features
    probe_genes: Texts
    probe_features: Ints  # the position in `features` of each

    # Features from all levels of expression, by which a whole sample is brought to the training scale.
    anchors: Texts
    anchor_genes: Texts
    anchor_levels: Floats  # their mean distribution, dealt out in the order of their means

    # A panel has no anchors. It gets each feature's mean correction, and a shift judged from itself.
    means: Floats
    spreads: Floats
    corrections: Floats
    shift_weights: Floats  # on the deviations from `means`; they sum to one
    shift_error: float  # the deviation of that weighted sum where there is no shift
    shift_spread: float  # the deviation of the training samples' shifts

    def apply(self, study: Study, values: str = "auto") -> pd.DataFrame:
        """Return new samples by `features` on the training scale, NaN where not measured.

        `attrs` has `matched`: "probes" if the platform's own ids agree, else "genes". By sample it has
        `panel` (too few features to judge its distribution), `values` (its kind) and `other_kind`.
        """
        if values not in ("auto", *KINDS):
            raise InputError(f"`values: {values}` is not allowed. {suggest(values, ['auto', *KINDS])}")
        if values == "auto":
            values = study.record.facts.get("declared_values") or "auto"
        real = ~np.asarray(study.features.get("control", np.zeros(len(study.features))), dtype=bool)
        features, matrix = study.features[real], study.values.compress(real, axis=1)
        by_id = self._same_platform(features)
        probes = _columns(self.probes, self.probe_genes, features, by_id)
        anchors = _columns(self.anchors, self.anchor_genes, features, by_id)

        origin, how = origin_of(study), "mean" if self.collapse == "mean" else "max"
        kinds = [values] * len(matrix)
        if values == "auto":
            supplied = _read(matrix, probes, how, len(self.probes))
            kinds = [self._kind(row, origin, own) for row, own in zip(matrix, supplied, strict=True)]
        for row, kind in zip(matrix, kinds, strict=True):
            self._prepare(row, kind)
        wanted = _read(matrix, probes, how, len(self.probes))
        known, held = _read(matrix, anchors, how, len(self.anchors)), anchors.index.unique().sort_values()
        panel = (~np.isnan(known)).sum(axis=1) < min(_ENOUGH_ANCHORS, 0.8 * len(self.anchors))
        for at, kind in enumerate(kinds):
            if panel[at]:
                wanted[at] = self._from_panel(wanted[at], kind)
            else:
                wanted[at] = self._from_anchors(wanted[at], kind, known[at, held], self.anchor_levels[held])

        by_feature = _read(wanted, pd.Series(range(len(self.probes)), self.probe_features), "mean")
        result = pd.DataFrame(by_feature, study.samples.index, pd.Index(self.features, dtype="str"))
        same_ids = by_id and 2 * (features.index[probes] == self.probes[probes.index]).sum() > len(probes)
        by_probe = same_ids and study.record.facts.get("feature_ids", "unknown") in ("annotated", "unknown")
        result.attrs = {
            "matched": "probes" if by_probe else "genes",
            "panel": panel.tolist(),
            "values": kinds,
            "other_kind": [kind != self.values for kind in kinds],
        }
        return result

    def library_size(self, counts: Floats, levels: Floats) -> float:
        """Return a library's size from its counts of the anchors that have these levels."""
        reference = (np.exp2(levels) if self.log else levels) * self.usual_size / 1e6
        return self.anchor_size * size_against(counts, reference, self.tmm)

    def _same_platform(self, features: pd.DataFrame) -> bool:
        """Two platforms may both number their spots, so ids count only if their genes mostly agree."""
        ids, genes = np.r_[self.probes, self.anchors], np.r_[self.probe_genes, self.anchor_genes]
        theirs = features["symbol"].reindex(ids).fillna("").to_numpy(dtype=str)
        named = (genes != "") & (genes != ids) & (theirs != "")
        return bool(2 * (genes == theirs)[named].sum() >= named.sum())

    def _kind(self, sample: Floats, origin: Origin, probes: Floats) -> str:
        """Return the kind that was trained on, unless a sample, or its `probes`, plainly holds another."""
        cells = sample.copy()
        blank_codes(cells, "ct" if self.values == "ct" else "auto")
        cells = cells[np.isfinite(cells)]
        if not cells.any():
            return self.values
        kinds, high = possible_kinds(cells[None], origin), top(cells)
        if self.values in (*SEQUENCED, "ratio") and np.mean(cells < 0) > 0.2:
            return kinds[0]
        if len(cells) > LARGEST_PANEL:
            # One sample's ratios need not lie around one, and then pass for logs.
            alike = {*self.looked_like, *(["log"] if self.values == "ratio" else [])}
            return self.values if alike & set(kinds) else kinds[0]
        # A panel tells only logs from linear values, by which of them lie where the training's did.
        if self.values in ("ct", "beta") or not self.log or np.isnan(probes).all():
            return self.values
        expected = (self.means - self.corrections)[self.probe_features]
        spreads = np.hypot(self.spreads, self.shift_spread)[self.probe_features]
        readings = probes, np.log2(np.maximum(probes, 0) + (self.values != "ratio") + 1e-9)
        as_given, logged = (np.nanmedian(np.abs(reading - expected) / spreads) for reading in readings)
        if self.values == "log":
            linear = high > TOP_OF_LOGS and as_given > max(_FAR, 2 * logged)
            return ("intensity" if kinds[-1] in UNLOGGED else kinds[-1]) if linear else "log"
        fractional = high <= TOP_OF_LOGS and (cells % 1).any()
        return "log" if fractional and logged > max(_FAR, 2 * as_given) else self.values

    def _prepare(self, sample: Floats, kind: str) -> None:
        """In place, do all that needs no other sample. Counts stay counts if the training's were."""
        blank_codes(sample, kind)
        same = kind == self.values
        undetected = ~np.isfinite(sample) if self.missing_is_low else np.isneginf(sample)
        sample[undetected] = self.undetected if same else weakest(sample, kind)
        if kind in SEQUENCED and (sample < 0).any():
            raise InputError(
                f"some values are negative, so they cannot be {kind}. Give their kind in `values`."
            )
        if kind != "counts":
            floor, ceiling = (self.floor, self.ceiling) if same else (default_floor(sample, sample, kind), 0)
            if kind == "intensity" and floor == 1 and len(sample) > LARGEST_PANEL:
                floor = min(default_floor(sample, sample, kind), 1)  # this array may have been rescaled
            take_logs(sample, kind, floor, ceiling, self.log)
        elif not same:
            size = np.nansum(sample) or np.nan
            sample[:] = per_million(sample, size, size, self.log)

    def _foreign(self, kind: str) -> bool:
        """Whether a kind's logs lie on another scale. Supplied logs may be those of any kind but counts."""
        return kind != self.values and (self.values == "counts" or "log" not in (kind, self.values))

    def _from_anchors(self, sample: Floats, kind: str, anchors: Floats, levels: Floats) -> Floats:
        present, counted = ~np.isnan(anchors), kind == self.values == "counts"
        if counted:
            size = self.library_size(anchors[present], levels[present]) or np.nan
            sample, anchors = (per_million(x, size, self.usual_size, self.log) for x in (sample, anchors))
        if self.quantile or self._foreign(kind):
            ordered = np.sort(anchors[present])
            beyond = sample - np.clip(sample, ordered[0], ordered[-1])
            return np.interp(sample, ordered, match_quantiles(ordered, np.sort(levels))) + beyond
        return sample

    def _from_panel(self, sample: Floats, kind: str) -> Floats:
        counted = kind == self.values == "counts"
        logs = per_million(sample, self.usual_size, self.usual_size) if counted else sample
        corrections = self.corrections[self.probe_features]
        deviations = logs + corrections - self.means[self.probe_features]
        if np.isnan(deviations).all():
            return sample
        deviations[np.isnan(deviations)] = np.nanmedian(deviations)
        shares = self.shift_weights / np.bincount(self.probe_features)
        shift = deviations @ shares[self.probe_features]
        foreign = self._foreign(kind)
        if not (foreign or counted or self.quantile):
            return sample
        if not foreign and abs(shift) < 2 * _FAR * np.hypot(self.shift_error, self.shift_spread):
            # Part of a moderate shift is biology, but no more than biology could be.
            biology = shift * self.shift_error**2 / (self.shift_error**2 + self.shift_spread**2)
            shift -= np.clip(biology, -_FAR * self.shift_error, _FAR * self.shift_error)
        if counted:
            size = self.usual_size * 2 ** (shift - corrections.mean())
            return per_million(sample, size, self.usual_size, self.log)
        return sample + corrections - shift


def _columns(ids: Texts, genes: Texts, features: pd.DataFrame, by_id: bool) -> pd.Series:
    """Return the columns that measure each id, indexed by its position: itself, or else its gene's."""
    own = pd.Series(features.index.get_indexer(ids) if by_id else np.full(len(ids), -1))
    theirs = pd.DataFrame({"gene": features["gene"].to_numpy(), "column": range(len(features))})
    ours = pd.DataFrame({"gene": genes, "position": range(len(ids))})[(own < 0) & (genes != "")]
    by_gene = ours.merge(theirs.astype({"gene": "str"}), on="gene").set_index("position")["column"]
    return pd.concat([own[own >= 0], by_gene])


def _read(matrix: Floats, columns: pd.Series, how: str, width: int = 0) -> Floats:
    """Reduce the columns that share a position. Positions below `width` that have none are missing."""
    reduced = pd.DataFrame(matrix.T[columns.to_numpy()], columns.index).groupby(level=0).agg(how)
    return np.array(reduced.reindex(range(width or len(reduced))).T, dtype=np.float64)
