"""A record's lines and zones, drawn into the picture with their running counts."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracker.analysis.counting import inward
from tracker.analysis.measures import Measures, Tally
from tracker.boxes import Box
from tracker.gauges import Line, Point, Zone, edges
from tracker.output.canvas import HALO, Canvas
from tracker.output.palette import WHITE
from tracker.output.scene import Scene

TINT = 0.12  # the opacity of a zone's white
FLASH_SECONDS = 0.4  # a count stands out for this long after it changes
ARROW, BARB = 1.3, 0.4  # in font sizes


class Tallies:
    """In white, which no target has."""

    def __init__(self, scene: Scene, with_names: bool) -> None:
        self._scene, self._with_names = scene, with_names
        self._measures = Measures(scene.record)

    def draw_gauges(self, canvas: Canvas) -> None:
        for zone in self._measures.gauges.zones:
            corners = tuple(map(self._placed, zone.corners))
            _draw(canvas, edges(corners), filled=corners)
        for line in self._measures.gauges.lines:
            ends = self._placed(line.start), self._placed(line.end)
            _draw(canvas, [ends, *_arrow(Line(line.name, *ends), canvas.font_size)])

    def draw_counts(self, canvas: Canvas, frame: int) -> None:
        measures, taken = self._measures, list[Box]()
        gauges: tuple[Line | Zone, ...] = (*measures.gauges.lines, *measures.gauges.zones)
        for gauge in gauges:
            tally = (measures.lines if isinstance(gauge, Line) else measures.zones)[gauge.name]
            ins, outs = tally.running[frame - measures.record.start]
            count = f"{ins} in · {outs} out" if isinstance(gauge, Line) else f"{ins - outs} inside"
            text = f"{gauge.name}: {count}" if self._with_names else count
            points = [gauge.start, gauge.end] if isinstance(gauge, Line) else _middles(gauge)
            x, y = self._placed(min(points, key=lambda point: point[::-1]))  # the highest
            width, height = canvas.chip_size(text)
            place = canvas.moved_inside(Box(x - width / 2, y - height - 2 * canvas.line, width, height))
            while any(place.iou(other) for other in taken):
                place = place.moved(0, 1.1 * height)
            taken.append(place)
            canvas.chip(text, place.x, place.y + height, WHITE, dark=not self._has_just_changed(tally, frame))

    def _has_just_changed(self, tally: Tally, frame: int) -> bool:
        record = self._scene.record
        before = self._scene.frame_at(record.time(frame) - FLASH_SECONDS)
        return bool((tally.running[before - record.start] != tally.running[frame - record.start]).any())

    def _placed(self, point: Point) -> Point:
        return self._scene.placed(Box(*point, 0, 0)).centre


def _middles(zone: Zone) -> list[Point]:
    """Of its sides."""
    return [((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in edges(zone.corners)]


def _arrow(line: Line, size: float) -> list[tuple[Point, Point]]:
    """From the line's middle, the way that counts as in."""
    middle, way = (complex(*line.start) + complex(*line.end)) / 2, complex(*inward(line)) * size
    tip = middle + ARROW * way
    tails = middle, tip - BARB * way * (1 + 1j), tip - BARB * way * (1 - 1j)
    return [((tail.real, tail.imag), (tip.real, tip.imag)) for tail in tails]


def _draw(canvas: Canvas, lines: Sequence[tuple[Point, Point]], filled: Sequence[Point] = ()) -> None:
    """White lines with a dark edge, and a tint between the `filled` corners."""
    ends, reach = np.array(lines), 2 * canvas.line + 2
    bounds = Box.from_corners(*ends.min((0, 1)) - reach, *ends.max((0, 1)) + reach)
    left, top, right, bottom = canvas.even_corners(bounds)
    ink = np.zeros((bottom - top, right - left), np.uint8)
    if not ink.size:
        return

    def sixteenths(points: object) -> list[np.ndarray]:
        return list(np.rint((np.array(points) - (left + 0.5, top + 0.5)) * 16).astype(np.int32))

    if filled:
        cv2.fillPoly(ink, sixteenths([filled]), 255 * TINT, shift=4)
    opacity, width = ink.copy(), max(1, round(0.7 * canvas.line))
    cv2.polylines(opacity, sixteenths(lines), False, 255 * HALO, width + 2, cv2.LINE_AA, shift=4)
    cv2.polylines(ink, sixteenths(lines), False, 255, width, cv2.LINE_AA, shift=4)
    canvas.paint(left, top, np.maximum(opacity, ink), ink, WHITE)
