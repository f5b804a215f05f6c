"""Find the features that measure no gene: spike-ins, blank spots, and the tallies that counters append."""

import re

import pandas as pd

from exprbench.arrays import Bools
from exprbench.data.cells import column_key

_ON_ARRAYS = r"(?i)AFFX|ERCC-\d{5}|DarkCorner|GE_BrightCorner|\(-\)3xSLv1|\(\+\)E1A_"
# NanoString's controls, and the tallies of HTSeq and STAR.
COUNTED_CONTROLS = (
    r"(POS|NEG)_[A-H](\(.*\))?$|__[a-z]|N_(unmapped|multimapping|noFeature|ambiguous)$|"
    r"(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)$"
)
# How platforms mark their controls: the heading, as `column_key` writes it, and the start of the cell.
_MARKS = {
    r"(reporter)?control(type)?": r"pos|neg|ignore|true|yes|control|-?1$",
    r"codeclass|classname": r"positive|negative|spike|ligation|binding|purification",
    r"category|(probeset|sequence)type|source": r"(ilmn_)?control|normgene",
    r"probeclass|reporter(grouprole|usage)": r"control",
}


def are_controls(ids: list[str], annotation: pd.DataFrame | None = None) -> Bools:
    """Mark the controls by their ids, and by their rows in any `annotation` with the platform's headings."""
    marked = pd.Series(ids, dtype="str").str.match(f"{_ON_ARRAYS}|{COUNTED_CONTROLS}").to_numpy()
    for heading, cells in [] if annotation is None else annotation.items():
        for headings, marks in _MARKS.items():
            if re.fullmatch(headings, column_key(heading)):
                marked = marked | cells.astype("str").str.strip().str.match(marks, case=False).to_numpy()
    return marked
