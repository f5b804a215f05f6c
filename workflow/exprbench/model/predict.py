"""Score new samples with a locked model."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from exprbench.config.dataset import NONE
from exprbench.config.files import FileSettings
from exprbench.data.cells import listed
from exprbench.data.fields import categories
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.raw_matrix import text_table
from exprbench.data.formats.read import read_table
from exprbench.data.load import load_dataset, study_from_frames
from exprbench.data.study import Study
from exprbench.errors import OK, InputError, suggest
from exprbench.model.alignment import Aligned
from exprbench.model.model import Model

RANK_ONLY = "rank only"
RANK_ONLY_REASON = (
    "The samples differ from the training data as another study's would, "
    "so the scores rank them but no class "
    "is predicted. If there are at least 10, with classes about as common as in training, set the "
    "`normalisation` to `cohort`."
)
MOST_MISSING = 0.1  # of the model's features
_NORMALISATIONS = ("auto", "sample", "cohort")


def read_samples(model: Model, expression: Any, reading: Mapping[str, Any]) -> Study:
    """Read a file or a frame as a dataset's would be. Covariates may stand among the genes."""
    options = {key: value for key, value in reading.items() if key in FileSettings.model_fields}
    if not len(model.genes):
        return _read_covariates(_as_frame_or_path(reading.get("samples", expression)), options)
    block = {"unmatched": "drop"} | {key: reading[key] for key in reading.keys() - options}
    block |= {"label": NONE, "scored_only": True}
    block["covariates"] = list(dict.fromkeys(model.coding.fields.tolist())) if model.coding else []
    if isinstance(expression := _as_frame_or_path(expression), str):
        return load_dataset(expression, block | {"expression": {"path": expression, **options}})
    study = study_from_frames("new samples", expression, expression[[]], block)
    study.record.facts["order"] = expression.index.astype("str").tolist()
    return study


def _as_frame_or_path(given: Any) -> pd.DataFrame | str:
    if isinstance(given, pd.Series):
        return given.to_frame("sample" if given.name is None else given.name).T.infer_objects()
    if not isinstance(given, pd.DataFrame | str | os.PathLike):
        raise InputError(
            "Give a DataFrame of samples by genes, with the genes as its columns, or a file's path."
        )
    return given if isinstance(given, pd.DataFrame) else os.fspath(given)


def _read_covariates(given: pd.DataFrame | str, options: Mapping[str, Any]) -> Study:
    """For a model without genes, read a table whose first column names the samples."""
    if isinstance(given, str):
        table = read_table(
            InputFile(Path(given), given, "samples", FileSettings.of({"path": given, **options}))
        )
        given = table.set_index(table.columns[0], drop=False)
    fields = text_table(given.reset_index(drop=True)).set_axis(given.index.astype("str"))
    return replace(Study.from_frame("new samples", given[[]]), fields=fields.apply(categories))


def predict(model: Model, study: Study, normalisation: str = "auto", values: str = "auto") -> pd.DataFrame:
    """Return a row per sample. `attrs` has the `missing` features and the `normalisation` that was used."""
    if normalisation not in _NORMALISATIONS:
        raise InputError(
            f"normalisation: '{normalisation}' is not allowed. {suggest(normalisation, _NORMALISATIONS)}"
        )
    aligned, missing = _aligned(model, study, normalisation, values)
    clinical = [model.coding.encode(study.fields).to_numpy()] if model.coding else []
    table = _pooled(model, np.hstack([aligned.values, *clinical])).set_axis(study.samples.index)
    if not aligned.decides:
        table[[name for name in table if name.startswith("probability")]] = np.nan
        table["predicted"] = pd.Series(dtype="str")
    table["far_from_training"], table["n_missing"] = aligned.far, missing.sum(axis=1)
    table["status"] = OK if aligned.decides else RANK_ONLY
    if len(left_out := _left_out(study)):
        table = pd.concat([table, left_out])
    order = study.record.facts.get("order", [])
    table = (
        (table.loc[order] if sorted(order) == sorted(table.index) else table)
        .rename_axis("sample")
        .reset_index()
    )
    table.attrs = {
        "missing": model.genes[missing.any(axis=0)].tolist(),
        "normalisation": aligned.normalisation,
    }
    return table


def _left_out(study: Study) -> pd.DataFrame:
    """Return the `status` of each sample that the file has and that cannot be scored."""
    removed = study.record.removed_table().query("kind == 'sample'").drop_duplicates("name").set_index("name")
    return ("left out: " + removed["reason"][~removed["reason"].str.endswith("not in the matrix")]).to_frame(
        "status"
    )


def remarks(model: Model, table: pd.DataFrame) -> Iterator[str]:
    """Yield what the reader of a table from `predict` should know."""
    if len(model.classes) == 2:
        yield f"`score` and `probability` point to the class '{model.classes[1]}'."
    if missing := table.attrs["missing"]:
        yield f"These features are missing, and got their training means: {listed(missing, 25)}."
    if len(far := table.loc[table["far_from_training"].eq(True), "sample"]):
        yield f"These samples are unlike the training data, so doubt their results: {listed(far, 10)}."
    if table.attrs["normalisation"] == "cohort":
        yield "Each gene was rescaled over these samples, so a sample's score depends on the others."
    if (table["status"] == RANK_ONLY).any():
        yield RANK_ONLY_REASON


def _aligned(model: Model, study: Study, normalisation: str, values: str) -> tuple[Aligned, np.ndarray]:
    """Bring the samples to the training scale. A few missing features get their training means."""
    if model.normalisation is None or model.profile is None:  # a model that uses no gene
        nothing = np.zeros((len(study.samples), 0))
        return Aligned(nothing, "sample", True, np.zeros(len(nothing), bool)), nothing.astype(bool)
    normalised = model.normalisation.apply(study, values).to_numpy()
    missing = np.isnan(normalised[:, : len(model.genes)])  # the rest are only the profile's markers
    worst = missing[missing.sum(axis=1).argmax()]
    if worst.mean() > MOST_MISSING:
        where = (
            ""
            if missing[:, worst].all()
            else f" in sample '{study.samples.index[missing.sum(axis=1).argmax()]}'"
        )
        raise InputError(
            f"{worst.sum():,} of the model's {len(worst):,} features are missing{where}: "
            f"{listed(model.genes[worst], 25)}. At most {MOST_MISSING:.0%} may be. If the file names probes, "
            "give their `annotation`. To train a model on the genes that "
            "both have, use `apply` in the config."
        )
    aligned = model.profile.align(normalised, normalisation, len(model.genes))
    return aligned._replace(values=aligned.values[:, : len(model.genes)]), missing


def _pooled(model: Model, values: np.ndarray) -> pd.DataFrame:
    """Return one answer per sample. Where there are several parts, they are averaged and they vote."""
    answers = pd.DataFrame(model.answers(values))
    means = answers.groupby(["row", "positive"])[["score", "probability"]].mean()
    score, probability = (means[column].unstack() for column in ("score", "probability"))
    votes = pd.crosstab(answers["row"], answers["predicted"]).reindex(columns=model.classes, fill_value=0)
    if len(model.classes) == 2:
        lean = np.sign(score.iloc[:, 0]) / 2  # settles a tie of votes
        predicted = np.array(model.classes)[(votes.iloc[:, 1] + lean > votes.iloc[:, 0]).astype(int)]
        table = pd.DataFrame({"score": score.iloc[:, 0], "probability": probability.iloc[:, 0]})
        table["predicted"] = predicted
    else:
        predicted = score.idxmax(axis=1)
        chosen = (np.arange(len(score)), score.columns.get_indexer(predicted))
        table = pd.DataFrame(
            {"score": score.to_numpy()[chosen], "probability": probability.to_numpy()[chosen]}
        )
        table["predicted"] = predicted.to_numpy()
        for kind, by_class in (("score", score), ("probability", probability)):
            table = table.join(by_class[list(model.classes)].add_prefix(f"{kind}_"))
    return table.assign(abstained=answers.groupby("row")["abstained"].all())
