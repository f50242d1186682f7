"""What the blur look covers. A face shown on one frame is shown, so every doubt widens the cover."""

from bisect import bisect_left, bisect_right

from tracker.boxes import Box
from tracker.output.canvas import Canvas
from tracker.results import Record, State, Track
from tracker.styles import Style
from tracker.video.frame import Planes

MARGIN = 0.15  # of the box's side, all round, when the tracker is sure
DOUBT_MARGIN = 0.5  # added as confidence falls to 0
NEIGHBOURING_FRAMES = 2  # a fast target is smeared towards where it was and will be
LINGER_SECONDS = 1.0  # how long a cover stays where a target was lost, and comes before it is found


class Concealer:
    def __init__(self, record: Record, style: Style) -> None:
        self._record, self._hidden = record, [track for track in record.tracks if style.conceals(track.id)]

    def __call__(self, planes: Planes, frame: int) -> Planes:
        canvas, record = Canvas(planes), self._record
        for track in self._hidden:
            for box in covers(record, track, frame):
                canvas.blur(box.scaled(canvas.width / record.width, canvas.height / record.height))
        return canvas.planes


def covers(record: Record, track: Track, frame: int) -> list[Box]:
    if track.at(frame).box:
        nearby = range(frame - NEIGHBOURING_FRAMES, frame + NEIGHBOURING_FRAMES + 1)
        boxes = [box for other in nearby if (box := _cover(track, other))]
        lefts, tops, rights, bottoms = zip(*(box.corners for box in boxes), strict=True)
        return [Box.from_corners(min(lefts), min(tops), max(rights), max(bottoms))]
    now = record.time(frame)
    first = record.start + bisect_left(record.times, now - LINGER_SECONDS)
    stop = record.start + bisect_right(record.times, now + LINGER_SECONDS)
    nearest = (
        next((box for other in frames if (box := _cover(track, other, doubt=1.0))), None)
        for frames in (range(frame, first - 1, -1), range(frame, stop))
    )
    return [box for box in nearest if box]


def _cover(track: Track, frame: int, doubt: float = 0.0) -> Box | None:
    seen = track.at(frame)
    if seen.box is None:
        return None
    doubt = max(doubt, 1 - seen.confidence if seen.state is State.TRACKED else 1.0)
    return seen.box.padded(MARGIN + DOUBT_MARGIN * doubt)
