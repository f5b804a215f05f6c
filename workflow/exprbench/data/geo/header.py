"""What the top of a series file says, which is enough to choose a platform and its annotation."""

from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

from exprbench.data.compression import unpacked
from exprbench.data.geo.soft import Attributes, decode, records
from exprbench.errors import InputError


@dataclass(frozen=True)
class Header:
    """`samples` holds each sample's attributes by accession, for a matrix only."""

    format: Literal["matrix", "family", "dataset"]
    series: Attributes
    platforms: list[str]
    samples: dict[str, Attributes]

    @property
    def is_sequencing(self) -> bool:
        kinds = self.series.get("type", [])
        return bool(kinds) and all("sequencing" in kind for kind in kinds)


def _cells(text: str) -> list[str]:
    cells = (cell.strip() for cell in text.split("\t"))
    return [cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]


def read_matrix_header(file: BufferedIOBase, path: Path) -> Header:
    """Read a series matrix up to its table, and leave the file there."""
    series: Attributes = {}
    rows = []
    for line in file:
        name, _, rest = decode(line).partition("\t")
        if name.startswith("!series_matrix_table_begin"):
            break
        if name.startswith("!Series_"):
            series.setdefault(name.removeprefix("!Series_").strip(), []).append(_cells(rest)[0])
        elif name.startswith("!Sample_"):
            rows.append((name.removeprefix("!Sample_").strip(), _cells(rest)))
    else:
        raise InputError(f"{path} is cut short before its table. Delete it and fetch it again.")
    accessions = dict(rows).get("geo_accession", [])
    samples: dict[str, Attributes] = {accession: {} for accession in accessions}
    if not samples or len(samples) < len(accessions):
        raise InputError(f"{path} must name each sample once, in a line !Sample_geo_accession.")
    for name, cells in rows:
        if len(cells) != len(samples):
            raise InputError(
                f"{path}: a line !Sample_{name} has {len(cells)} cells for {len(samples)} samples."
            )
        for attributes, cell in zip(samples.values(), cells, strict=True):
            attributes.setdefault(name, []).append(cell)
    # !Series_platform_id also lists the platforms of the series' other matrices.
    platforms = dict(rows).get("platform_id") or series.get("platform_id", [])
    return Header("matrix", series, list(dict.fromkeys(platforms)), samples)


def read_header(path: Path) -> Header:
    with unpacked(path) as file:
        start = decode(file.read(200)).lstrip()
        if start.startswith("!S"):
            file.seek(0)
            return read_matrix_header(file, path)
    if start.startswith("^"):
        for record in records(path):
            if record.kind == "SERIES":
                return Header("family", record.attributes, record.attributes.get("platform_id", []), {})
            if record.kind == "DATASET":
                return Header("dataset", record.attributes, record.attributes.get("platform", []), {})
    raise InputError(f"{path} is not a GEO series matrix or SOFT file. Delete it and fetch it again.")


def choose_platform(header: Header, geo: str, platform: str | None) -> str:
    """Return the configured platform, or the only one. The first of several is never assumed."""
    if platform in header.platforms or (not platform and len(header.platforms) == 1):
        return platform or header.platforms[0]
    choices = ", ".join(dict.fromkeys([*header.platforms, *header.series.get("platform_id", [])]))
    if platform:
        raise InputError(f"{geo} has no samples on {platform}. Set `platform` to one of: {choices}.")
    raise InputError(f"{geo} has several platforms. Add `platform` to the dataset, with one of: {choices}.")
