"""Read a platform's own table, from an .annot file, a platform's SOFT or a family's."""

import csv
import re
from io import BytesIO
from pathlib import Path

import pandas as pd

from exprbench.data.geo.soft import records
from exprbench.errors import InputError

# Most of a table's bytes, and of no use for finding genes or controls.
_BULK = re.compile(r"(?i)(probe.?)?sequence$|GO[:_ ]|gene.?ontology|ontology_")


def probe_table(table: bytes, columns: list[int] | None = None) -> pd.DataFrame | None:
    """Return the table as text by probe, with empty cells missing, or None if it has no rows."""
    if not table.strip():
        return None
    cells = pd.read_csv(
        BytesIO(table.replace(b"\r", b"")),
        sep="\t",
        usecols=columns or (lambda heading: not _BULK.match(heading)),
        index_col=False,
        dtype="str",
        keep_default_na=False,
        na_values=[""],
        quoting=csv.QUOTE_NONE,
        encoding_errors="replace",
    )
    probes = pd.Index(cells.pop("ID" if "ID" in cells else cells.columns[0]).str.strip(), name="feature")
    return cells.set_axis(probes)[~probes.duplicated()] if len(probes) else None


def read_annotation(path: Path, platform: str) -> pd.DataFrame | None:
    """Return the platform's `probe_table`, or None if it has none, as a sequencer has not."""
    for record in records(path):
        if record.kind in ("ANNOTATION", "PLATFORM"):
            accession = record.accession or record.attributes.get("platform", [platform])[0]
            if accession == platform:
                return probe_table(record.tables[0][1]) if record.tables else None
    raise InputError(f"{path} has no table for {platform}. Delete it and fetch it again.")
