"""The style that all figures share, and their files."""

import math
import re
import warnings
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

from exprbench.prose import MARK

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
BLUE, ORANGE = PALETTE[:2]
GREY, PALE = "#7b8590", "#cfd4d9"
OPTIMISTIC = f"{MARK} Optimistic: test labels may have shaped this result."

_OUTLINE, _DIGITS = re.compile(rb'<path d="[^"]*"'), re.compile(rb"(\.\d\d)\d+")
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # one in a user's name would break the XML
_STYLE = {
    "svg.hashsalt": "exprbench",  # or ids are random
    "svg.fonttype": "none",  # text stays editable
    "text.parse_math": False,
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": "black",
    "ytick.labelcolor": "black",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}


@contextmanager
def figure_style() -> Iterator[None]:
    """Draw the same whatever the user's matplotlibrc says."""
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw the text
        yield


def new_figure(width: float, height: float, *args: Any, **subplots: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(*args, **subplots)


def label_rows(axes: Any, labels: Sequence[str]) -> None:
    """Name the rows 0, 1, ... from the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def label_width(labels: Sequence[str]) -> float:
    """Return about how many inches the longest label takes."""
    return 0.075 * max(map(len, labels), default=0)


def _svg(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    # A hundredth of a point is precise enough, and keeps the page small.
    short = _OUTLINE.sub(lambda outline: _DIGITS.sub(rb"\1", outline[0]), buffer.getvalue())
    return _CONTROL.sub(b" ", short)


@dataclass(frozen=True)
class Picture:
    file: str  # under results/<name>
    caption: str
    address: str  # the whole image, or "" if the page has no room for it
    width: int  # in pixels


class Figures:
    """Writes each figure to figures/<name>.svg."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.room = math.inf  # bytes left on the page; a figure that does not fit is only linked
        self.pictures: list[Picture] = []

    def add(self, name: str, figure: Figure, caption: str, optimistic: bool = False) -> Picture:
        if optimistic:  # in the image itself, which travels without the page
            figure.supxlabel(OPTIMISTIC, x=0.01, ha="left", fontsize=7.5)
        file = f"figures/{name}.svg"
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_svg(figure))
        address = f"data:image/svg+xml;base64,{b64encode(path.read_bytes()).decode()}"
        address = address if len(address) <= self.room else ""
        self.room -= len(address)
        self.pictures.append(Picture(file, caption, address, round(figure.get_figwidth() * 105)))
        return self.pictures[-1]
