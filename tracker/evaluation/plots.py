"""Success, precision and centre-error plots, as SVG."""

import io
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.evaluation.metrics import DISTANCES, OVERLAPS, Score, centre_errors
from tracker.evaluation.outcomes import Outcome, Standing
from tracker.evaluation.sequences import Sequence
from tracker.output.plotting import COLOURS, plot_axes, short

DASHES = ("-", "--", "-.")  # for when the colours run out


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
        with plot_axes(svg, f"{measure.name.capitalize()}: {standing.heading}", 3.8) as axes:
            for name, figures in ranked:
                colour, dashes = self._looks[name]
                lines += axes.plot(measure.thresholds, measure.curve(figures.score), c=colour, ls=dashes)
                label = f"{measure.summary(figures.score):.3f}"
                if causal := figures.causal_score:
                    axes.plot(measure.thresholds, measure.curve(causal), c=colour, ls=":", lw=1)
                    label += f" ({measure.summary(causal):.3f})"
                labels.append(f"{label} {short(name)}")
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
        with plot_axes(svg, f"Centre error: {short(sequence.name)}", 2.6) as axes:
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
            axes.legend(lines, map(short, outcomes), loc="upper left", fontsize=7)
        return svg.getvalue()
