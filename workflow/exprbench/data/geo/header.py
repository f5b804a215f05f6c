"""What the top of a series file says, which is enough to choose a platform and its annotation."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

from exprbench.data.compression import unpacked
from exprbench.data.geo.soft import Attributes, Record, decode, records
from exprbench.errors import InputError


@dataclass(frozen=True)
class Header:
    """`samples` holds attributes by accession: of all a matrix's samples, or a family's first by platform."""

    format: Literal["matrix", "family", "dataset"]
    series: Attributes
    platforms: list[str]
    samples: dict[str, Attributes]

    def _stated(self, name: str, platform: str) -> set[str]:
        samples = (own for own in self.samples.values() if platform in own.get("platform_id", [platform]))
        return {value for own in samples for value in own.get(name, [])}

    def is_sequenced(self, platform: str) -> bool:
        """The samples say so best, since a series can have several types."""
        if types := self._stated("type", platform):
            return "SRA" in types
        kinds = " ".join(self.series.get("type", []))
        return "sequencing" in kinds and "array" not in kinds

    def needs_counts(self, platform: str) -> bool:
        return self.is_sequenced(platform) and self._stated("data_row_count", platform) <= {"0"}

    @property
    def supplementary(self) -> list[str]:
        offered = self.series.get("supplementary_file", [])
        return [url.replace("ftp://", "https://", 1) for url in offered if "://" in url]


def supplementary_advice(urls: list[str]) -> str:
    """Offer the tables, or else the archive with a file per sample."""
    offered = [url for url in urls if not url.endswith(".tar")] or urls
    if not offered:
        return "It has no supplementary file either. Give a table of its values as `expression`."
    lines = "".join(f"\n    expression: {url}" for url in offered)
    return f"Add the supplementary file that holds each sample's values to the dataset:{lines}"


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


def _family_header(series: Attributes, rest: Iterator[Record]) -> Header:
    platforms = series.get("platform_id", [])
    first: dict[str, Record] = {}
    # The samples come after the platforms' long tables, and add nothing if all are arrays.
    if not all("array" in kind for kind in series.get("type", [""])):
        for record in (record for record in rest if record.kind == "SAMPLE"):
            first.setdefault(record.attributes.get("platform_id", [""])[0], record)
            if first.keys() >= set(platforms):
                break
    return Header("family", series, platforms, {own.accession: own.attributes for own in first.values()})


def read_header(path: Path) -> Header:
    with unpacked(path) as file:
        start = decode(file.read(200)).lstrip()
        if start.startswith("!S"):
            file.seek(0)
            return read_matrix_header(file, path)
    if start.startswith("^"):
        rest = records(path)
        for record in rest:
            if record.kind == "SERIES":
                return _family_header(record.attributes, rest)
            if record.kind == "DATASET":
                return Header("dataset", record.attributes, record.attributes.get("platform", []), {})
    raise InputError(f"{path} is not a GEO series matrix or SOFT file. Delete it and fetch it again.")


def choose_platform(header: Header, geo: str, platform: str | None) -> str:
    """Return the configured platform, or the only one. The first of several is never assumed."""
    if platform in header.platforms or (not platform and len(header.platforms) == 1):
        return platform or header.platforms[0]
    raise wrong_platform(geo, platform, [*header.platforms, *header.series.get("platform_id", [])])


def wrong_platform(geo: str, platform: str | None, platforms: list[str]) -> InputError:
    choices = ", ".join(dict.fromkeys(platforms))
    if platform:
        return InputError(f"{geo} has no samples on {platform}. Set `platform` to one of: {choices}.")
    return InputError(f"{geo} has several platforms. Add `platform` to the dataset, with one of: {choices}.")
