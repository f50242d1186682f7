"""The crop: a virtual camera that follows its subject as an operator would."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, optimize, sparse

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.results import Origin, Record, State, Track
from tracker.video.frame import Frame, Planes

ROOM, LEAST_ROOM = 1.55, 1.3  # the view's size over the subject's
MOST_ZOOM, ENOUGH_PIXELS = 4, 240  # a view's short side is no less than a quarter of the clip's, or this
FEW = 4  # more targets than this are a crowd
STEP = 0.2  # seconds between the points of the camera's path
MARGIN = 0.12  # the share of the view that is kept free on each side of the subject
STILL_PAN, STILL_ZOOM = 0.06, 0.15  # shares of the view, within which the camera need not move
PAN_PATIENCE, ZOOM_PATIENCE = 0.5, 1.5  # seconds: it sits out a move that is undone within twice this
LEAD_SECONDS, MOST_LEAD = 0.4, 0.15  # it aims this far ahead, but by no more than this share of the view
JUMP, JUMP_SPEED, JUMP_ZOOM = 0.4, 0.5, 2  # a leap of so many views, and so many more a second, is a cut
GLITCH = 3  # a change of size that lasts no more sightings than this is no cut
CENTRING = 0.02  # the cost of straying within the still share: just enough to centre a view that holds

Rows = NDArray[np.float64]  # one for each moment. As corners, they hold left, top, right and bottom.


class Camera:
    def __init__(self, record: Record, focus: Track | None, size: tuple[int, int]) -> None:
        self._start, self._size = record.start, size
        self._views = views(record, focus, size[0] / size[1])

    def __call__(self, frame: Frame) -> Planes:
        (width, height), view = frame.size, self._views[frame.number - self._start]
        whole = frame.planes((width + width % 2, height + height % 2))
        y, u, v = (
            crop(
                plane,
                view.scaled(plane.shape[1] / width, plane.shape[0] / height),
                (self._size[0] // step, self._size[1] // step),
            )
            for plane, step in ((whole.y, 1), (whole.u, 2), (whole.v, 2))
        )
        return Planes(y, u, v, whole.colours)


def views(record: Record, focus: Track | None, ratio: float) -> list[Box]:
    """A view of this shape for each frame of the record. It waits where the subject is lost."""
    lens, times = _Lens(record, ratio), np.array(record.times)
    seen, corners = _sightings(record, focus) if focus else _subject(record, lens)
    if not seen.size:
        return [Box.from_centre(*lens.frame / 2, *lens.widest)] * len(times)
    cuts = _cuts(times[seen], corners, lens)
    shots = zip(
        pairwise([0, *seen[cuts], len(times)]), np.split(seen, cuts), np.split(corners, cuts), strict=True
    )
    return [
        Box(*view)
        for (start, stop), known, boxes in shots
        for view in _shot(times[start:stop], _between(times[start:stop], times[known], boxes), lens).tolist()
    ]


class _Lens:
    """The views that there can be. A zoom is a view's share of the widest."""

    def __init__(self, record: Record, ratio: float) -> None:
        self.frame = np.array([record.width, record.height], float)
        self.widest = np.minimum(self.frame, (record.height * ratio, record.width / ratio))
        self._closest = min(1, min(self.frame.min() / MOST_ZOOM, ENOUGH_PIXELS) / self.widest.min())

    def zoom(self, corners: Rows, room: float) -> Rows:
        return (room * (_sizes(corners) / self.widest).max(axis=1)).clip(self._closest, 1)

    def limits(self, corners: Rows, sizes: Rows) -> tuple[Rows, Rows]:
        """Of the centres of views that hold the subject, or its middle if it is too large."""
        play = np.maximum((sizes - _sizes(corners)) / 2 - MARGIN * sizes, STILL_PAN * sizes)
        return self.centres(_centres(corners), play, sizes)

    def centres(self, near: Rows, play: Rows, sizes: Rows) -> tuple[Rows, Rows]:
        """The least and the greatest that are within `play`, and keep the view in the frame."""
        low, high = ((near + way * play).clip(sizes / 2, self.frame - sizes / 2) for way in (-1, 1))
        return low, high


def _subject(record: Record, lens: _Lens) -> tuple[NDArray[np.intp], Rows]:
    """A few targets together, or the first if no view can hold them. Of a crowd, the one that shows most."""
    chosen = [track for track in record.tracks if track.target.name or track.origin is not Origin.FOUND]
    tracks = chosen or record.tracks
    cast = [(seen, corners) for seen, corners in (_sightings(record, track) for track in tracks) if seen.size]
    if not 1 < len(cast) <= FEW:
        nobody = np.empty(0, np.intp), np.empty((0, 4))
        return max(cast, key=lambda one: _sizes(one[1]).sum(), default=nobody)
    times, group = np.array(record.times), np.full((len(record.times), 4), np.nan)
    for seen, corners in cast:
        span = slice(seen[0], seen[-1] + 1)
        group[span] = _hull([group[span], _between(times[span], times[seen], corners)])
    seen = np.flatnonzero(~np.isnan(group[:, 0]))
    return (seen, group[seen]) if (_sizes(group[seen]) <= lens.widest).all() else cast[0]


def _sightings(record: Record, track: Track) -> tuple[NDArray[np.intp], Rows]:
    """The places in the record of the frames on which it is tracked, and its corners on them."""
    known = {
        frame - record.start: seen.box.clipped(record.width, record.height).corners
        for frame, seen in track
        if seen.box and seen.state is State.TRACKED
    }
    return np.array(list(known), np.intp), np.array(list(known.values())).reshape(-1, 4)


def _cuts(times: Rows, corners: Rows, lens: _Lens) -> NDArray[np.intp]:
    """The sightings that only a whip pan or a crash zoom could reach."""
    zoom = lens.zoom(corners, ROOM)
    moves = np.diff(corners, axis=0).reshape(-1, 2, 2)
    shared = np.median([moves[:, 0], moves[:, 1], 0 * moves[:, 0]], axis=0)  # a box that swells has not moved
    steps = np.pad(shared, ((1, 1), (0, 0)), constant_values=np.nan)
    view = np.maximum(zoom[1:], zoom[:-1])[:, None] * lens.widest
    # A step like the one before or after it is just speed.
    leaps = [np.abs((shared - usual) / view).max(axis=1) for usual in (0, steps[:-2], steps[2:])]
    is_far = np.fmin.reduce(leaps) > JUMP + JUMP_SPEED * np.diff(times).clip(0, 2)
    lasting = ndimage.median_filter(np.log(zoom), GLITCH * 2 + 1, mode="mirror")
    return np.flatnonzero(is_far | (np.abs(np.diff(lasting)) > np.log(JUMP_ZOOM))) + 1


def _shot(times: Rows, corners: Rows, lens: _Lens) -> Rows:
    """Views as x, y, w and h, for the subject's corners on each frame of one unbroken shot."""
    points = np.arange(times[0], times[-1] + STEP, STEP)

    def around(*shifts: float) -> list[Rows]:
        return [_between(points + shift, times, corners) for shift in shifts]

    swept = _hull(around(-STEP, -STEP / 2, 0, STEP / 2, STEP))  # a fast subject gets a wider shot
    wanted, least = (np.log(lens.zoom(swept, room)) for room in (ROOM, LEAST_ROOM))
    zoom = _path(wanted, np.full_like(least, STILL_ZOOM), least, np.zeros_like(least), ZOOM_PATIENCE)
    sizes = np.exp(zoom)[:, None] * lens.widest

    earlier, now, later = map(_centres, around(-LEAD_SECONDS, 0, LEAD_SECONDS))
    lead = ((later - earlier) / 2).clip(-MOST_LEAD * sizes, MOST_LEAD * sizes)
    axes = zip(
        (now + lead).T, STILL_PAN * sizes.T, *(limit.T for limit in lens.limits(swept, sizes)), strict=True
    )
    pan = [_path(aim, still, low, high, PAN_PATIENCE) for aim, still, low, high in axes]

    zooms, *centres = (_eased(path, (times - times[0]) / STEP) for path in (zoom, *pan))
    sizes = np.exp(zooms).clip(0, 1)[:, None] * lens.widest
    # A subject that darts off between two points of the path is still kept in sight.
    in_sight = lens.centres(_centres(corners), sizes / 2 + _sizes(corners) / 4, sizes)
    return np.hstack([np.transpose(centres).clip(*in_sight) - sizes / 2, sizes])


def _path(aim: Rows, still: Rows, low: Rows, high: Rows, patience: float) -> Rows:
    """The calmest path from `low` to `high`, which pays for straying from `aim` by more than `still`.

    It has the least absolute speed and acceleration, which makes it a chain of holds and even moves, as in
    Grundmann, Kwatra and Essa's L1 optimal camera paths.
    """
    count = len(aim)
    same = sparse.eye_array(count, format="csr")
    speed = same[1:] - same[:-1]
    terms = sparse.vstack([same, speed, speed[1:] - speed[:-1]])
    costs = np.repeat([1, patience / STEP, (patience / STEP) ** 2 / 3], [count, count - 1, max(0, count - 2)])
    # The unknowns: the path; then, above zero and below, its play and the rest of each term.
    parts = sparse.hstack([sparse.eye_array(len(costs), count), sparse.eye_array(len(costs))])
    part_costs = [*[CENTRING] * count, *costs]
    part_bounds = [(0, most) for most in (*still, *[None] * len(costs))]
    solution = optimize.linprog(
        [0] * count + 2 * part_costs,
        A_eq=sparse.hstack([terms, -parts, parts]),
        b_eq=np.pad(aim, (0, len(costs) - count)),
        bounds=[*zip(low, high, strict=True), *2 * part_bounds],
    )
    return solution.x[:count]


def _eased(path: Rows, places: Rows) -> Rows:
    """A cubic B-spline rounds each start and stop, and never overshoots."""
    carried_on = np.pad(path, 2, "reflect", reflect_type="odd")
    return ndimage.map_coordinates(carried_on, [places + 2], order=3, prefilter=False)


def _between(times: Rows, known: Rows, corners: Rows) -> Rows:
    return np.column_stack([np.interp(times, known, column) for column in corners.T])


def _hull(corners: Sequence[Rows]) -> Rows:
    return np.hstack([np.fmin.reduce(corners)[:, :2], np.fmax.reduce(corners)[:, 2:]])


def _centres(corners: Rows) -> Rows:
    return (corners[:, :2] + corners[:, 2:]) / 2


def _sizes(corners: Rows) -> Rows:
    return corners[:, 2:] - corners[:, :2]
