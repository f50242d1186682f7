"""What the plots of every report share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
LONGEST_LABEL = 44
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "svg.fonttype": "none",  # text stays text, so the browser draws any script
    "svg.hashsalt": "followspot",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
}


def short(name: str) -> str:
    """Cut in the middle, since names tend to differ at the end. A control character would spoil the SVG."""
    name = "".join(filter(str.isprintable, name))
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"


@contextmanager
def plot_axes(svg: io.BytesIO, title: str, height: float) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the font only measures the text
        figure = Figure((4.8, height))
        axes = figure.add_axes((0.12, 0.48 / height, 0.84, 1 - 0.8 / height))
        axes.set_title(title, fontsize=10, y=1)  # a fixed place spares a slow search for one
        yield axes
        figure.savefig(svg, format="svg", metadata={"Date": None})
