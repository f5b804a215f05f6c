"""The largest matrix that is read."""

from exprbench.errors import InputError

MAX_SAMPLES = 20_000
MAX_FEATURES = 1_000_000
MAX_VALUES = 600_000_000


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuse a matrix that is too large whichever way it lies."""
    short, long = sorted((rows, columns))
    if short > MAX_SAMPLES or long > MAX_FEATURES or short * long > MAX_VALUES:
        raise InputError(
            f"{name}: it has at least {rows:,} rows by {columns:,} columns, which is beyond the limits of "
            f"{MAX_SAMPLES:,} samples, {MAX_FEATURES:,} features and {MAX_VALUES:,} values. "
            "Supply a part of it."
        )
