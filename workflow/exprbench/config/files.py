"""A file as the config names it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from exprbench.config.base import Count, Settings, Text, expecting, matching
from exprbench.config.label import as_list

Sha256 = Annotated[str, matching(r"[0-9a-fA-F]{64}", "A sha256 sum has 64 digits and letters from a to f.")]
_Names = Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=str | list[str])]


class FileSettings(Settings):
    """A path or an https address, and how to read what is there. See docs/data.md."""

    path: Text | None = None
    url: Text | None = None
    sha256: Sha256 | None = None
    member: str | None = None
    sheet: Annotated[str | int, expecting("a sheet's name")] | None = None
    object: str | None = None
    assay: str | None = None
    encoding: str | None = None
    delimiter: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Count | None = None
    skip_rows: list[Count] = []
    id_column: str | None = None
    samples_in: Literal["columns", "rows"] | None = None
    sample_names: Literal["ids", "classes"] | None = None
    columns: _Names = []
    skip_columns: _Names = []
    fields: _Names = []
    features: _Names = []
    match: Literal["id", "position"] | None = None
    symbol_column: str | None = None

    @property
    def location(self) -> str:
        return (self.url or self.path or "").strip()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path is None) == (self.url is None):
            raise ValueError("a file needs either `path` or `url`.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("the `encoding` is unknown. Try cp1252 or utf-16.") from None
        return self


def _as_block(file: Any) -> Any:
    return {"url" if "://" in file else "path": file} if isinstance(file, str) else file


File = Annotated[FileSettings, BeforeValidator(_as_block, json_schema_input_type=str | FileSettings)]
