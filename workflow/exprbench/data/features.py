"""From a matrix's ids and annotation to its table of features."""

import numpy as np
import pandas as pd

from exprbench.config.dataset import DatasetSettings
from exprbench.data.annotation import annotation_for, describe_features, gene_columns
from exprbench.data.controls import COUNTED_CONTROLS, are_controls
from exprbench.data.formats.file import InputFile
from exprbench.data.formats.read import read_table
from exprbench.data.matrix import Matrix
from exprbench.data.record import Record
from exprbench.data.symbols import are_symbols

_FEW_SPOTS = 2000


def features_of(
    matrix: Matrix, settings: DatasetSettings, annotation: list[InputFile], record: Record
) -> pd.DataFrame:
    ids, own = matrix.features, matrix.annotation
    meaning = settings.features if matrix.features_named else "probes"
    if annotation:
        table = annotation_for(ids, read_table(annotation[0]), annotation[0])
    else:
        # Beside ids that are genes, other genes in a table may be neighbours or families.
        some = ids[:: len(ids) // 500 + 1]
        genes = own.size and np.mean(are_symbols(some) | np.char.startswith(some, "ENSG")) > 0.25
        table = gene_columns(own, by_content=not genes).assign(control=False)
        # Most small numbers happen to be Entrez ids. A platform of true ones says so in its table.
        numbered = 0 < len(own) < _FEW_SPOTS and all(map(str.isdecimal, ids))
        meaning = "probes" if numbered and meaning == "auto" and "platform" in record.facts else meaning
    if own.size:
        table["control"] = table["control"].eq(True) | are_controls(ids, own)
    features = describe_features(ids, table, meaning, record)
    if features.index.str.match(COUNTED_CONTROLS).any() and not np.nansum(matrix.values[0] % 1):
        record.facts.setdefault("declared_values", "counts")
    return features


def sum_transcripts(
    matrix: Matrix, features: pd.DataFrame, settings: DatasetSettings, record: Record
) -> pd.DataFrame:
    """A gene's reads are shared out among its transcripts, so these add up, unlike an array's probes."""
    ids, genes = features.index, features["symbol"].fillna(features.index.to_series())
    sequenced = record.facts.get("origin") == "sequencing" and not ids.str.match(r"ENS[A-Z]*G\d").any()
    transcripts = sequenced or np.mean(ids.str.match(r"ENS[A-Z]*T\d+(\.|\||$)")) > 0.5
    if not transcripts or genes.nunique() > 0.9 * len(genes):
        return features
    kind = record.facts.get("declared_values") if settings.values == "auto" else settings.values
    if kind not in ("counts", "tpm", "fpkm") and (kind or np.nanmax(matrix.values) < 50):  # logs do not add
        return features
    matrix.values = (
        pd.DataFrame(matrix.values.T).groupby(genes.array, sort=False).sum(min_count=1).to_numpy().T
    )
    record.step(f"Summed {len(ids):,} transcripts to {genes.nunique():,} genes.")
    return features.set_axis(pd.Index(genes, name="feature"))[~genes.duplicated().to_numpy()]
