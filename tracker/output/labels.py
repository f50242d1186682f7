"""Labels that scale with their targets and give way in a crowd.

Sizes and places are decided once a beat, looking ahead, and a change is faded in. A label keeps its place
while it fits, and takes a new one only if that will stay free for a while, so nothing flickers.
"""

import math
from statistics import median
from typing import NamedTuple

import numpy as np

from tracker.boxes import Box
from tracker.output import sprites
from tracker.output.canvas import Canvas
from tracker.output.lettering import LINE_HEIGHT, is_emoji, text_width
from tracker.output.palette import WHITE, colour_of
from tracker.output.scene import Scene, Sight
from tracker.output.wording import Wording
from tracker.styles import Style

BEAT, FADE = 0.5, 0.2  # seconds
LOOKS_AHEAD = (0, 0.17, 0.33, 0.5, 0.7, 1.1, 1.5)  # seconds into a beat, at which labels are tried
SOON = 5  # of those, the ones that a label must pass to keep its place
STEADYING = 0.12  # seconds either side, over which a label that has no box to sit on is steadied
SMALLEST, LARGEST = 0.55, 1.3  # of the canvas's font size
LEGIBLE = 10  # pixels
RESIZE = 1.15  # a label keeps its size until it is off by this factor
PIN_SCALE, STICKER_SCALE = 1.25, 3.4
POINTER = 0.4  # its height, in font sizes
# Rows above the box, or below it if negative. What the user has named may move, and the rest give way.
ROWS, ROWS_OF_NAMED = (1,), (1, -1, 2, -2, 3, -3, 4, -4)


class Place(NamedTuple):
    size: float  # of the font
    row: int | None  # None while it gives way


class Labels:
    def __init__(self, scene: Scene, style: Style) -> None:
        self._scene, self._style, self._wording = scene, style, Wording(scene.tracks, style)
        self._is_on_box = style.look in ("boxes", "trails")
        self._beats: list[dict[int, Place]] = []  # by track id

    def draw(self, canvas: Canvas, frame: int) -> None:
        record = self._scene.record
        beats, since = divmod(record.time(frame) - record.times[0], BEAT)
        while len(self._beats) <= beats:
            self._beats.append(self._planned(canvas, record.times[0] + len(self._beats) * BEAT))
        before, now = self._beats[max(0, int(beats) - 1)], self._beats[int(beats)]
        for sight, text in self._labelled(frame):
            if new := now.get(sight.track.id):
                old = before.get(sight.track.id, new)
                size = old.size + (new.size - old.size) * since / BEAT
                faded = 1 if old.row == new.row else min(1, since / FADE)
                for row, opacity in (old.row, 1 - faded), (new.row, faded):
                    if row and opacity:
                        self._draw(canvas, self._steadied(sight, frame), text, size, row, opacity)

    def _labelled(self, frame: int) -> list[tuple[Sight, str]]:
        """A look that draws masks has nothing to label while a mask is empty."""
        sights = self._scene.on(frame)
        if self._style.needs_masks:
            sights = [sight for sight in sights if sight.seen.mask is None or sight.seen.mask]
        return [(sight, text) for sight in sights if (text := self._wording(sight.track, sight.seen))]

    def _planned(self, canvas: Canvas, start: float) -> dict[int, Place]:
        before = self._beats[-1] if self._beats else {}
        paths: dict[int, dict[int, tuple[Sight, str]]] = {}  # by track id, then by look ahead
        for ahead, seconds in enumerate(LOOKS_AHEAD):
            frame = min(self._scene.frame_at(start + seconds), self._scene.record.frames[-1])
            for sight, text in self._labelled(frame):
                if ahead < SOON or sight.track.id in paths:
                    paths.setdefault(sight.track.id, {})[ahead] = sight, text

        def rank(track_id: int) -> tuple[bool, bool, float]:
            sight, _ = next(iter(paths[track_id].values()))
            is_shown = track_id in before and before[track_id].row is not None
            return not sight.track.target.name, not is_shown, -sight.box.area

        places, taken = {}, np.empty((0, len(LOOKS_AHEAD), 4))
        for track_id in sorted(paths, key=rank):
            places[track_id], corners = self._place(canvas, paths[track_id], before.get(track_id), taken)
            taken = np.concatenate([taken, corners])
        return places

    def _place(
        self, canvas: Canvas, path: dict[int, tuple[Sight, str]], old: Place | None, taken: np.ndarray
    ) -> tuple[Place, np.ndarray]:
        """Its place for a beat, and the corners that it takes at each look ahead."""
        sights = [sight for sight, _ in path.values()]
        share = math.sqrt(median(sight.box.side for sight in sights[:SOON]) / canvas.font_size / 8)
        size = max(LEGIBLE, canvas.font_size * min(max(share, SMALLEST), LARGEST))
        if old and 1 / RESIZE < size / old.size < RESIZE:
            size = old.size
        for row in ROWS_OF_NAMED if sights[0].track.target.name else ROWS:
            corners = np.full((1, len(LOOKS_AHEAD), 4), np.nan)
            for ahead, (sight, text) in path.items():
                corners[0, ahead] = self._rectangle(canvas, sight.box, text, size, row).corners
            shared = np.minimum(corners[..., 2:], taken[..., 2:]) - np.maximum(
                corners[..., :2], taken[..., :2]
            )
            clashes = (shared > 0).all(axis=2)
            if not (clashes[:, :SOON] if old and old.row == row else clashes).any():
                return Place(size, row), corners
        return Place(size, None), taken[:0]

    def _rectangle(self, canvas: Canvas, box: Box, text: str, size: float, row: int) -> Box:
        width, height = (
            (text_width(text), LINE_HEIGHT) if self._is_sticker(text) else sprites.chip_shape(text)
        )
        if self._is_sticker(text):
            size *= STICKER_SCALE
            gap = (1 - LINE_HEIGHT) / 2 * size  # the blank under the emoji
        else:
            size *= PIN_SCALE if self._style.look == "pin" else 1
            gap = canvas.line if self._is_on_box else canvas.line + POINTER * size
        size = min(size, canvas.width / width)
        width, height = width * size, height * size
        left = box.x - canvas.line / 2 if self._is_on_box else box.centre[0] - width / 2
        top = box.y - gap - height if row > 0 else box.y + box.h + gap
        nearest = canvas.moved_inside(Box(left, top, width, height))
        return canvas.moved_inside(nearest.moved(0, -math.copysign(abs(row) - 1, row) * (height + 1)))

    def _draw(self, canvas: Canvas, sight: Sight, text: str, size: float, row: int, opacity: float) -> None:
        box = self._rectangle(canvas, sight.box, text, size, row)
        colour = WHITE if self._style.look in ("pin", "spotlight") else colour_of(sight.track.id)
        if self._is_sticker(text):
            canvas.stamp(sprites.sticker(text, box.h), box, opacity)
            return
        if not self._is_on_box:
            side = POINTER * box.h / LINE_HEIGHT + 1  # its base is tucked under the chip
            top, turn = (box.y + box.h - 1, 1) if row > 0 else (box.y + 1 - side, -1)
            tip = Box(box.centre[0] - side, top, 2 * side, side)
            canvas.stamp(sprites.pointer(colour, math.ceil(side))[::turn], tip, opacity)
        canvas.stamp(sprites.chip(text, box.h, colour), box, opacity)

    def _is_sticker(self, text: str) -> bool:
        return not self._is_on_box and is_emoji(text)

    def _steadied(self, sight: Sight, frame: int) -> Sight:
        """With the mean of its boxes on as many frames before as after, so that it does not lag."""
        if self._is_on_box:
            return sight
        scene, boxes = self._scene, [sight.box]
        for away in range(1, frame - scene.frame_at(scene.record.time(frame) - STEADYING) + 1):
            pair = [scene.placed(box) for n in (frame - away, frame + away) if (box := sight.track.at(n).box)]
            if len(pair) == 2 and all(box.iou(sight.box) for box in pair):
                boxes += pair
        return sight._replace(box=Box(*np.mean(boxes, axis=0).tolist()))
