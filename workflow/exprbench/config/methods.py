"""One item of the config's `methods`."""

from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    model_validator,
)

from exprbench.config.base import (
    Choices,
    Count,
    Distinct,
    Name,
    Number,
    Settings,
    Share,
    Whole,
    expecting,
    read_exponents,
)
from exprbench.config.files import File

MAX_VARIANTS = 1000

Protocol = Literal["honest", "published"]
PerClass = Annotated[Whole, Field(ge=2)]
Parameters = Annotated[dict[str, Any], AfterValidator(read_exponents)]
_Grid = Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], AfterValidator(read_exponents)]
_Ids = Annotated[list[Annotated[str | int, expecting("a gene's symbol or id")]], Field(min_length=1)]
Genes = Annotated[
    Annotated[_Ids, Tag("[list]")] | Annotated[File, Tag("[file]")],
    Discriminator(lambda genes: "[list]" if isinstance(genes, list) else "[file]"),
]


def _with_dotted_keys(tune: Any) -> Any:
    """Read `select: {top: [...]}` as `select.top: [...]`."""
    if not isinstance(tune, dict) or not isinstance(tune.get("select"), dict):
        return tune
    steps = {f"select.{key}": values for key, values in tune["select"].items()}
    return {key: values for key, values in tune.items() if key != "select"} | steps


class SelectSettings(Settings):
    """Choose genes by a test, inside each training fold."""

    test: Literal["t", "welch", "moderated_t", "rank_sum", "aw_fisher"]
    p: Share | None = None
    fdr: Share | None = None
    top: Count | None = None
    at_least: Count = 1


class UnlabelledSettings(Settings):
    """Further samples for a method that learns from unlabelled ones."""

    datasets: Distinct[Name] = Field(default=[], alias="from")
    leftover: bool = False


class ThresholdSettings(Settings):
    """Where to cut the score, by what the cut should achieve on new samples."""

    sensitivity: Annotated[Number, Field(gt=0, lt=1)] | None = None
    specificity: Annotated[Number, Field(gt=0, lt=1)] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.sensitivity is None) == (self.specificity is None):
            raise ValueError("give either `sensitivity` or `specificity`, as in {sensitivity: 0.9}.")
        return self


def _method_or_estimator(method: Any) -> Any:
    if not isinstance(method, str) and not hasattr(method, "fit"):
        raise ValueError(f"expected a method's name, but found {repr(method)[:80]}.")
    return method


class MethodSettings(Settings):
    """A method, its parameters and the steps before it. See config/README.md."""

    # From Python, this may also be a scikit-learn classifier.
    method: Annotated[Any, AfterValidator(_method_or_estimator), WithJsonSchema({"type": "string"})]
    id: Name | None = None
    params: Parameters = {}
    grid: _Grid = {}
    tune: Annotated[_Grid, BeforeValidator(_with_dotted_keys)] = {}
    genes: Genes | None = None
    covariates: bool = False
    adjust_batches: bool = False
    targets: Choices[Name] | None = None
    protocol: Literal["honest", "published", "both"] | None = None
    dataset_params: dict[str, Parameters] = {}
    published_params: Parameters = {}
    train_per_class: PerClass | None = None
    scale: Literal["z", "log", "none"] | None = None
    level: Literal["genes", "probes", "covariates"] | None = None
    select: SelectSettings | None = None
    merge: Literal["combat", "zscore"] | None = None
    unlabelled: UnlabelledSettings = Field(default_factory=UnlabelledSettings)
    threshold: ThresholdSettings | None = None
    save_model: bool = False

    @property
    def n_variants(self) -> int:
        return prod(map(len, self.grid.values())) * (2 if self.protocol == "both" else 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.published_params and self.protocol != "both":
            raise ValueError("`published_params` goes with `protocol: both`.")
        tunes_limit = self.tune.keys() & {"select.p", "select.fdr", "select.top"}
        if self.select and not (self.select.p or self.select.fdr or self.select.top or tunes_limit):
            raise ValueError("`select` needs a limit: `p`, `fdr` or `top`.")
        if (count := prod(map(len, self.tune.values()))) > MAX_VARIANTS:
            raise ValueError(f"`tune` has {count:,} combinations, and the limit is {MAX_VARIANTS:,}.")
        if twice := self.tune.keys() & {*self.params, *self.grid}:
            raise ValueError(f"'{min(twice)}' is under `tune`, so take it out of `params` and `grid`.")
        return self


def _as_block(method: Any) -> Any:
    return method if isinstance(method, dict) else {"method": method}


Method = Annotated[MethodSettings, BeforeValidator(_as_block, json_schema_input_type=str | MethodSettings)]
