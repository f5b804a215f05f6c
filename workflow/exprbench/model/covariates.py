"""Turn clinical fields into columns of numbers. Gaps are filled, and columns scaled, inside each fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from exprbench.data.cells import MISSING_NUMBER, column_key, folded, listed, value_key
from exprbench.errors import InputError

_MOST_LEVELS = 20


def _numbers(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Return the cells as numbers, and those that hold other text."""
    keys = cells.dropna().map(value_key)
    numbers = pd.to_numeric(keys, errors="coerce").replace([np.inf, -np.inf], np.nan)
    return numbers.reindex(cells.index).astype(float), cells.dropna()[
        numbers.isna() & ~keys.isin(MISSING_NUMBER)
    ]


def _refuse_text(name: str, text: pd.Series) -> None:
    if len(text):
        raise InputError(
            f"covariates: '{name}' holds numbers, but sample '{text.index[0]}' has '{text.iloc[0]}'. "
            "Correct it or leave it empty, or cut the number out with `derive`."
        )


@dataclass(frozen=True, eq=False)
class CovariateCoding:
    """A column for each numeric field, and one for each level of any other. This is a stored format."""

    fields: NDArray[np.str_]
    levels: NDArray[np.str_]  # "" for a numeric field

    @classmethod
    def of(cls, table: pd.DataFrame, names: Sequence[str]) -> "CovariateCoding":
        columns = []
        for name in names:
            numbers, text = _numbers(table[name])
            levels = sorted(table[name].dropna().unique())
            if len(text) and len(levels) <= _MOST_LEVELS and numbers.nunique() <= _MOST_LEVELS / 2:
                columns += [(name, level) for level in levels if folded(level) != "unknown"]
            elif len(text) > numbers.count():
                raise InputError(
                    f"covariates: '{name}' has {len(levels)} different values, "
                    f"such as {listed(levels, 3)}, and "
                    f"a covariate that is not a number may have {_MOST_LEVELS}. Merge them with `derive`."
                )
            else:
                _refuse_text(name, text)
                columns.append((name, ""))
        return cls(*(np.array(part, dtype=str) for part in zip(*columns, strict=True)))

    @property
    def columns(self) -> list[str]:
        """Names that no gene can have."""
        pairs = zip(self.fields, self.levels, strict=True)
        return [f"{name}{f' = {level}' if level else ''} (clinical)" for name, level in pairs]

    def encode(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return samples by `columns`, with NaN for a gap, and for a level that training never had."""
        by_key = {column_key(name): name for name in table.columns} | {name: name for name in table.columns}
        columns = []
        for name, level in zip(self.fields.tolist(), self.levels.tolist(), strict=True):
            if (found := by_key.get(name, by_key.get(column_key(name)))) is None:
                raise InputError(f"the model needs the clinical field '{name}', which the samples lack.")
            if level:
                known = [value_key(each) for each in self.levels[self.fields == name]]
                keys = table[found].map(value_key)
                if table[found].notna().any() and not keys.isin(known).any():
                    raise InputError(
                        f"no sample's '{name}' is one that the model knows: {listed(known, 20)}."
                    )
                columns.append((keys == value_key(level)).astype(float).where(keys.isin(known)))
            else:
                numbers, text = _numbers(table[found])
                _refuse_text(name, text)
                columns.append(numbers)
        return pd.concat(columns, axis=1, keys=self.columns)
