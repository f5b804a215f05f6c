"""What a dataset's numbers are, and the label-free steps from them to log values by gene."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exprbench.config.base import Count, Number, Settings, expecting

ValueKind = Literal["auto", "counts", "tpm", "shares", "fpkm", "intensity", "ratio", "log", "ct", "beta"]
_Positive = Annotated[Number, Field(gt=0)]
_Dropped = Annotated[Number, Field(ge=0, lt=1)]
_Switch = Annotated[Literal["auto"] | bool, expecting("auto, true or false")]


class NormaliseSettings(Settings):
    """A dataset's `normalise` block. See docs/normalisation.md."""

    drop_controls: bool = True
    missing: Literal["auto", "low", "failed", "median"] = "auto"
    max_missing: Annotated[Number, Field(ge=0, le=1)] = 0.2
    thin: _Switch = "auto"
    drop_low_counts: bool = True
    keep_on_off: bool = True
    tmm: bool = True
    log: bool = True
    floor: _Positive | None = None
    ceiling: _Positive | None = None
    quantile: _Switch = "auto"
    drop_constant: bool = True
    drop_low_mean: _Dropped = 0
    drop_low_cv: _Dropped = 0
    top_variance: Count | None = None
    collapse: Literal["highest_mean", "mean", "none"] = "highest_mean"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.floor and self.ceiling and self.floor >= self.ceiling:
            raise ValueError("`floor` must be below `ceiling`.")
        return self
