"""Who crosses a line, and who stays in a zone. Both have hysteresis, so that lingering counts once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.analysis.trajectories import Series, Trajectory, runs
from tracker.gauges import Line, Point, Zone, edges

MARGIN = 0.25  # of its box's side: how far a target must get from a line, or out of a zone, to have left it


class Crossing(NamedTuple):
    frame: int  # the first on the new side
    id: int
    label: str
    is_in: bool


class Stay(NamedTuple):
    start: int
    stop: int  # the first frame after it
    id: int
    label: str
    seconds: float


def inward(line: Line) -> Point:
    """The direction that counts as in: to the left of someone who walks the line from start to end."""
    dx, dy = np.subtract(line.end, line.start)
    return float(dy / np.hypot(dx, dy)), float(-dx / np.hypot(dx, dy))


def crossings(line: Line, path: Trajectory) -> Iterator[Crossing]:
    offsets, direction = path.anchors - line.start, np.subtract(line.end, line.start)
    across = offsets @ inward(line)
    is_in = across > 0
    steps = np.flatnonzero(np.diff(is_in))  # each goes over the line, or over its extension
    if not steps.size:
        return
    share = across[steps] / (across[steps] - across[steps + 1])
    along = (offsets[steps] + share[:, None] * (offsets[steps + 1] - offsets[steps])) @ direction
    steps = steps[(along >= 0) & (along <= direction @ direction)]
    is_clear = abs(across) > MARGIN * path.sides
    if (clear := np.flatnonzero(is_clear)).size:
        # A track that begins or ends near the line is believed there, unless it wavers.
        is_clear[0] |= (steps < clear[0]).sum() == 1
        is_clear[-1] |= (steps >= clear[-1]).sum() == 1
        clear = np.flatnonzero(is_clear)
    for gap in np.flatnonzero(np.diff(is_in[clear])):
        before, after = clear[gap : gap + 2]
        wavering = steps[steps.searchsorted(before) : steps.searchsorted(after)]
        onward = wavering[is_in[wavering + 1] == is_in[after]]
        if 2 * len(onward) > len(wavering):
            yield Crossing(path.frames[onward[-1] + 1], path.id, path.label, bool(is_in[after]))


def stays(zone: Zone, path: Trajectory) -> Iterator[range]:
    """The frames of each stay."""
    is_inside = _is_inside(zone, path.anchors)
    for start, stop in runs(~is_inside):
        if start > 0 and stop < len(is_inside):
            away = _distances(zone, path.anchors[start:stop])
            is_inside[start:stop] = (away <= MARGIN * path.sides[start:stop]).all()
    return (path.frames[start:stop] for start, stop in runs(is_inside))


def _is_inside(zone: Zone, points: Series) -> NDArray[np.bool_]:
    """By the even-odd rule."""
    (x, y), is_inside = points.T, np.zeros(len(points), bool)
    for (x1, y1), (x2, y2) in edges(zone.corners):
        if y1 != y2:
            is_inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * ((x2 - x1) / (y2 - y1)))
    return is_inside


def _distances(zone: Zone, points: Series) -> Series:
    """To the nearest edge."""
    corners, z = np.array(zone.corners) @ (1, 1j), points @ (1, 1j)
    sides, offsets = np.roll(corners, -1) - corners, z[:, None] - corners
    shares = ((offsets * sides.conj()).real / np.maximum(abs(sides) ** 2, 1e-9)).clip(0, 1)
    return abs(offsets - shares * sides).min(axis=1)
