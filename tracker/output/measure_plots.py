"""Measures as SVG: plots over time, and the paths and a heat map over a frame of the clip."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from tracker.analysis.counting import inward
from tracker.analysis.measures import Measures
from tracker.analysis.motion import Motion
from tracker.analysis.trajectories import Series
from tracker.output.pages import Plot
from tracker.output.palette import hex_colour_of
from tracker.output.plotting import COLOURS, plot_axes, short
from tracker.results import Image

HEIGHT = 2.6  # inches
PICTURE_SIDE, HEAT_CELLS = 720, 160  # along the longer side
HEAT_BLUR = 2  # cells


def running_counts(measures: Measures) -> Iterator[Plot]:
    for name, tally in measures.lines.items():
        yield _counted(
            f"Crossings: {short(name)}",
            measures.times,
            {"in": tally.running[:, 0], "out": tally.running[:, 1]},
        )


def occupancies(measures: Measures) -> Iterator[Plot]:
    for name, tally in measures.zones.items():
        yield _counted(f"Occupancy: {short(name)}", measures.times, {"inside": tally.occupancy})


def motions(shown: Sequence[Motion], unit: str) -> Iterator[Plot]:
    """Each target has one of `COLOURS`, in turn."""
    quantities = {
        f"x ({unit})": [one.position[:, 0] for one in shown],
        f"y ({unit})": [one.position[:, 1] for one in shown],
        f"Speed ({unit}/s)": [one.speed for one in shown],
        f"Velocity in y ({unit}/s)": [one.velocity[:, 1] for one in shown],
        f"Acceleration in x ({unit}/s²)": [one.acceleration[:, 0] for one in shown],
        f"Acceleration in y ({unit}/s²)": [one.acceleration[:, 1] for one in shown],
    }
    for title, series in quantities.items():
        with plot_axes(svg := io.BytesIO(), title, HEIGHT) as axes:
            for one, values, colour in zip(shown, series, COLOURS, strict=False):
                axes.plot(one.times, values, c=colour, lw=1)
            axes.axhline(0, c="#888", lw=0.6)  # so that a steady value looks steady
            axes.set(xlabel="seconds")
        yield Plot(title, svg.getvalue())


def paths(measures: Measures, picture: Image | None) -> Plot:
    with _map(svg := io.BytesIO(), "Paths", measures, picture) as axes:
        for path in measures.trajectories:
            axes.plot(*path.anchors.T, c=hex_colour_of(path.id), lw=1)
            axes.plot(*path.anchors[-1], "o", c=hex_colour_of(path.id), ms=2.5)
    return Plot("Paths", svg.getvalue())


def heat_map(measures: Measures, picture: Image | None) -> Plot:
    width, height = measures.record.width, measures.record.height
    cells = [max(1, round(HEAT_CELLS * side / max(width, height))) for side in (height, width)]
    x, y = np.concatenate([np.zeros((0, 2)), *(path.anchors for path in measures.trajectories)]).T
    heat = cv2.GaussianBlur(np.histogram2d(y, x, cells, [(0, height), (0, width)])[0], (0, 0), HEAT_BLUR)
    # One who stands still would outshine every path, so the hottest cells do not set the scale.
    heat = np.sqrt((heat / np.quantile(heat[heat > 0], 0.99)).clip(0, 1)) if heat.any() else heat
    with _map(svg := io.BytesIO(), "Where they spend their time", measures, picture) as axes:
        alpha = (2 * heat).clip(0, 0.8)
        axes.imshow(heat, "plasma", alpha=alpha, extent=(0, width, height, 0), interpolation="bilinear")
    return Plot("Heat map", svg.getvalue())


def _counted(title: str, times: Series, series: dict[str, np.ndarray]) -> Plot:
    with plot_axes(svg := io.BytesIO(), title, HEIGHT) as axes:
        for (name, counts), colour in zip(series.items(), COLOURS, strict=False):
            axes.step(times, counts, where="post", c=colour, label=name)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="seconds", ylabel="targets", ylim=(-0.1, 1.05 * max(1, axes.dataLim.y1)))
        axes.legend(fontsize=8)
    return Plot(title, svg.getvalue())


@contextmanager
def _map(svg: io.BytesIO, title: str, measures: Measures, picture: Image | None) -> Iterator[Axes]:
    width, height = measures.record.width, measures.record.height
    with plot_axes(svg, title, min(4.8 * height / width, 5) + 0.4) as axes:
        axes.set_position((0, 0, 1, 1 - 0.35 / axes.figure.bbox.height * axes.figure.dpi))
        axes.set_axis_off()
        scale = min(1, PICTURE_SIDE / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        behind = (
            np.full((1, 1, 3), 60, np.uint8)
            if picture is None
            else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        )
        axes.imshow(behind[..., ::-1] // 3 * 2, extent=(0, width, height, 0), interpolation="none")
        yield axes
        _draw_gauges(axes, measures)
        axes.set(xlim=(0, width), ylim=(height, 0))


def _draw_gauges(axes: Axes, measures: Measures) -> None:
    gauges, size = measures.gauges, (measures.record.width, measures.record.height)
    rim = [withStroke(linewidth=2.8, foreground="black")]

    def draw(name: str, points: Series, dashes: str) -> None:
        axes.plot(*points.T, dashes, c="white", lw=1.4, path_effects=rim)
        x, y = points[points[:, 1].argmin()].clip(np.multiply(size, 0.02), np.multiply(size, 0.94))
        box = {"facecolor": "black", "alpha": 0.7, "pad": 2, "linewidth": 0}
        axes.text(
            x,
            y,
            short(name),
            c="white",
            size=8,
            va="top",
            ha="left" if x < 0.7 * size[0] else "right",
            bbox=box,
        )

    for line in gauges.lines:
        draw(line.name, ends := np.array([line.start, line.end]), "-")
        middle = ends.clip(0, size).mean(axis=0)
        tip = middle + 0.07 * max(size) * np.array(inward(line))
        axes.annotate("in", tuple(middle), tuple(tip), c="white", size=8, ha="center", va="center",
                      arrowprops={"arrowstyle": "<-", "color": "white"})  # fmt: skip
    for zone in gauges.zones:
        draw(zone.name, np.array([*zone.corners, zone.corners[0]]), "--")
    if ruler := gauges.ruler:
        draw(f"{ruler.metres:g} m", np.array([ruler.start, ruler.end]), ".-")
