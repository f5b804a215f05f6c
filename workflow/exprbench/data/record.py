"""The account of what was done to a dataset, which becomes `Dataset.record`.

Keys written by loading:
    files               a list of {role, source, sha256}, where `source` is the path or address as configured,
                        or that of each file in a folder or pattern
    platform, organism  for GEO datasets only
    origin              "array", "two-colour" or "sequencing", if GEO or the file's layout says so
    declared_values     the kind of values, if GEO or the file's layout says so
    quantity_of         the tool whose table held several quantities, of which one was taken
    samples_read, features_read     the matrix's size before anything was removed
    feature_ids         "symbol", "entrez" or "ensembl" if the matrix's ids name genes; "annotated" if a table
                        gives the genes; else "other species" or "unknown"
    symbols             {how: number of features}, with the `how` of `symbols.current_genes`
    class_counts        {class: samples}, in the order of `Dataset.classes`
    horizon, time_unit  of an outcome
    label_fields, batch_fields, covariate_fields
                        the fields that the config names so, spelt as in `Study.fields`
    unlabelled          the number of samples without a label

Keys written by normalising:
    values              "counts", "tpm", "fpkm", "intensity", "ratio", "ct", "beta" or "log"
    values_detected     false if the config gave `values`
    logged              whether logs were taken here
    already_logged      the samples left unlogged in a dataset of mixed scales
    quantile_normalised
    imputed_cells
    samples, probes, genes          the final numbers
    quantiles           {percentiles, samples, before, after}. `before` and `after` hold a list of five values
                        per sample: after taking logs, and after every step.

Keys written by both:
    steps               sentences saying what was done, in order
    notes               sentences that deserve a look, such as symbols that a spreadsheet turned into dates
    removed             a list of {kind, reason, count, examples}, where kind is "sample", "feature", or
                        "gene" for a feature that stays among the probes but gives no gene value.
                        removed.tsv names them all.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

log = logging.getLogger(__name__)


@dataclass
class Record:
    facts: dict[str, Any] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    removals: list[dict[str, Any]] = field(default_factory=list)

    def step(self, sentence: str) -> None:
        log.info(sentence)
        self.steps.append(sentence)

    def note(self, sentence: str) -> None:
        log.warning(sentence)
        self.notes.append(sentence)

    def remove(self, kind: str, names: Iterable[str], reason: str) -> None:
        if listed := list(names):
            log.info("Removed %d %s(s): %s", len(listed), kind, reason)
            self.removals.append({"kind": kind, "reason": reason, "names": listed})

    def summary(self) -> dict[str, Any]:
        removed = [
            {"kind": r["kind"], "reason": r["reason"], "count": len(r["names"]), "examples": r["names"][:10]}
            for r in self.removals
        ]
        return self.facts | {"steps": self.steps, "notes": self.notes, "removed": removed}

    def removed_table(self) -> pd.DataFrame:
        rows = [(r["kind"], name, r["reason"]) for r in self.removals for name in r["names"]]
        return pd.DataFrame(rows, columns=["kind", "name", "reason"], dtype="str")
