"""Success, precision and centre-error plots, as SVG."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from tracker.evaluation.metrics import DISTANCES, OVERLAPS, Score, centre_errors
from tracker.evaluation.outcomes import Outcome, Standing
from tracker.evaluation.sequences import Sequence

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("-", "--", "-.")  # for when the colours run out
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


class Measure(NamedTuple):
    name: str
    thresholds: NDArray
    axis: str
    curve: Callable[[Score], NDArray]
    summary: Callable[[Score], float]
    corner: Literal["lower left", "lower right"]  # that the curves leave free


SUCCESS = Measure(
    "success", OVERLAPS, "overlap above", lambda s: s.success_curve, lambda s: s.success, "lower left"
)
PRECISION = Measure(
    "precision",
    DISTANCES,
    "centre error within (pixels)",
    lambda s: s.precision_curve,
    lambda s: s.precision,
    "lower right",
)


class Plotter:
    """Gives each tracker the same line in every plot."""

    def __init__(self, names: list[str]) -> None:
        self._looks = {
            name: (COLOURS[number % len(COLOURS)], DASHES[number // len(COLOURS) % len(DASHES)])
            for number, name in enumerate(names)
        }

    def curves(self, standing: Standing, measure: Measure) -> bytes:
        """`track` is the full line and `update` the dotted one; the legend is in order of merit."""
        svg, lines, labels = io.BytesIO(), [], []
        ranked = sorted(standing.figures.items(), key=lambda item: -measure.summary(item[1].score))
        with _axes(svg, f"{measure.name.capitalize()}: {standing.heading}", 3.8) as axes:
            for name, figures in ranked:
                colour, dashes = self._looks[name]
                lines += axes.plot(measure.thresholds, measure.curve(figures.score), c=colour, ls=dashes)
                label = f"{measure.summary(figures.score):.3f}"
                if causal := figures.causal_score:
                    axes.plot(measure.thresholds, measure.curve(causal), c=colour, ls=":", lw=1)
                    label += f" ({measure.summary(causal):.3f})"
                labels.append(f"{label} {_short(name)}")
            axes.set(
                xlabel=measure.axis,
                ylabel="share of frames",
                xlim=measure.thresholds[[0, -1]],
                ylim=(0, 1.01),
            )
            title = "track (update, dotted)" if any(one.causal_score for _, one in ranked) else None
            axes.legend(
                lines, labels, loc=measure.corner, fontsize=8, title=title, title_fontsize=8, alignment="left"
            )
        return svg.getvalue()

    def centre_error(self, sequence: Sequence, outcomes: Mapping[str, Outcome]) -> bytes:
        svg, lines, largest = io.BytesIO(), [], 100.0
        with _axes(svg, f"Centre error: {_short(sequence.name)}", 2.6) as axes:
            for name, outcome in outcomes.items():
                colour, dashes = self._looks[name]
                errors = centre_errors(outcome.boxes, sequence.truth)
                lines += axes.plot(errors, c=colour, ls=dashes, lw=0.9)
                largest = max(largest, float(np.nanmax(errors)))
            # Linear up to precision's threshold, and logarithmic above, where the target is lost.
            axes.set_yscale("symlog", linthresh=20, linscale=1.5)
            ticks = [tick for tick in (0, 10, 20, 100, 1000) if tick <= largest]
            axes.set_yticks(ticks, map(str, ticks))
            axes.set(
                xlabel="frame",
                ylabel="pixels",
                xlim=(0, max(len(sequence.truth) - 1, 1)),
                ylim=(0, 1.1 * largest),
            )
            axes.legend(lines, map(_short, outcomes), loc="upper left", fontsize=7)
        return svg.getvalue()


def _short(name: str) -> str:
    """Cut in the middle, since variants tend to differ at the end."""
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"


@contextmanager
def _axes(svg: io.BytesIO, title: str, height: float) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the font only measures the text
        figure = Figure((4.8, height))
        axes = figure.add_axes((0.12, 0.48 / height, 0.84, 1 - 0.8 / height))
        axes.set_title(title, fontsize=10, y=1)  # a fixed place spares a slow search for one
        yield axes
        figure.savefig(svg, format="svg", metadata={"Date": None})
