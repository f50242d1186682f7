"""What is drawn over a frame: boxes, outlines, trails, captions and a method's workings."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from tracker.boxes import Box
from tracker.output.canvas import Canvas
from tracker.output.palette import WHITE, as_hex, colour_of
from tracker.output.scene import Scene
from tracker.output.silhouettes import draw_outline
from tracker.results import UNKNOWN, Event, EventKind, Inside, State

TRAIL_SECONDS = 1.5
CAPTION_SECONDS = 1.6
MOST_CAPTIONS = 3
STORY = (EventKind.PASSES_BEHIND, EventKind.GETS_IN, EventKind.ROUND)  # the rest are comings and goings
INNER_COLOUR, OUTER_COLOUR, POINT_COLOUR = (80, 230, 80), (80, 140, 255), (255, 70, 70)


@dataclass(frozen=True)
class Mark:
    """One entry in the legend of a method's workings."""

    shape: Literal["dot", "outline", "inset"]
    colour: str
    name: str
    meaning: str


LEGENDS = {
    "semantic": (
        Mark("dot", as_hex(POINT_COLOUR), "Matched points", "Found again from the frame before."),
        Mark("outline", as_hex(INNER_COLOUR), "Inner boundary", "The box must hold it."),
        Mark("outline", as_hex(OUTER_COLOUR), "Outer boundary", "The box must lie within it."),
        Mark("outline", as_hex(WHITE), "Runners-up", "The next best boxes of the search."),
    ),
    "structured": (
        Mark("dot", as_hex(POINT_COLOUR), "Particles", "The centres of the boxes that were tried."),
        Mark("inset", as_hex(WHITE), "Filters", "Top left: patterns learnt from the first target."),
    ),
}


class Annotator:
    """Draws one frame of a scene."""

    def __init__(self, scene: Scene, canvas: Canvas, frame: int) -> None:
        self._scene, self._canvas, self._frame = scene, canvas, frame
        self._visible = scene.on(frame)

    def boxes(self) -> None:
        for place, (track, seen, box) in enumerate(self._visible):
            if seen.inside:
                self._workings(seen.inside, with_inset=not place)
            undecided = seen.label == UNKNOWN and self._scene.record.classes != "none"
            hidden = seen.state is State.OCCLUDED
            self._canvas.outline(
                box, colour_of(track.id), dashed=undecided or hidden, weight=0.6 if hidden else 1
            )

    def outlines(self) -> None:
        for place, sight in enumerate(self._visible):
            draw_outline(self._canvas, self._scene, sight, colour_of(sight.track.id))
            if sight.seen.inside:
                self._workings(sight.seen.inside, with_inset=not place)

    def trails(self) -> None:
        frames = self._recent_frames(TRAIL_SECONDS)
        for track, _, _ in self._visible:
            path = [
                self._scene.placed(box).centre if (box := track.at(frame).box) else None for frame in frames
            ]
            steps = enumerate(pairwise(path), 2)
            lines = [(start, end, age / len(path)) for age, (start, end) in steps if start and end]
            self._canvas.strokes(lines, colour_of(track.id))

    def captions(self, events: Sequence[Event]) -> None:
        """Of the latest events, which are in the order of their frames. The story comes first."""
        first = bisect_left(events, self._recent_frames(CAPTION_SECONDS).start, key=lambda event: event.frame)
        stop = bisect_right(events, self._frame, key=lambda event: event.frame)
        recent = sorted(events[first:stop], key=lambda event: event.kind in STORY)
        bottom = self._canvas.height - self._canvas.font_size * 0.7
        for event in reversed(recent[-MOST_CAPTIONS:]):
            width, height = self._canvas.chip_size(event.caption)
            self._canvas.chip(event.caption, (self._canvas.width - width) / 2, bottom, WHITE, dark=True)
            bottom -= height * 1.15

    def _recent_frames(self, seconds: float) -> range:
        return range(self._scene.frame_at(self._scene.record.time(self._frame) - seconds), self._frame + 1)

    def _workings(self, inside: Inside, with_inset: bool) -> None:
        canvas, placed = self._canvas, self._scene.placed
        outlines = [(box, WHITE) for box in inside.runners_up]
        for box, colour in [*outlines, (inside.inner, INNER_COLOUR), (inside.outer, OUTER_COLOUR)]:
            if box:
                canvas.outline(placed(box), colour, weight=0.4)
        if inside.points is not None:
            points = [placed(Box(x, y, 0, 0)).centre for x, y in inside.points.tolist()]
            canvas.strokes([(point, point, 1.0) for point in points], POINT_COLOUR)
        if inside.picture is not None and with_inset:
            canvas.inset(inside.picture, canvas.font_size / 2, canvas.font_size / 2, canvas.height / 4)
