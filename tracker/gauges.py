"""What a user lays over a clip to measure it: lines, zones and a ruler, in the picture's pixels."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from tracker.arguments import UNCHECKED
from tracker.errors import OptionError
from tracker.text import one_line

Point = tuple[float, float]

ANCHORS = ("auto", "bottom", "centre")
FARTHEST = 1e6  # pixels; and neither a ruler's metres nor a rate may be above this, or below its inverse


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    start: Point
    end: Point


@dataclass(frozen=True, slots=True)
class Zone:
    name: str
    corners: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Ruler:
    start: Point
    end: Point
    metres: float


# Each may be given as itself, as the command line's text, or as numbers, in pairs or not.
LineLike = Annotated[Line | str | Iterable[Any], UNCHECKED, "a line"]
ZoneLike = Annotated[Zone | str | Iterable[Any], UNCHECKED, "a zone"]
RulerLike = Annotated[Ruler | str | Iterable[Any], UNCHECKED, "a ruler"]


@dataclass(frozen=True, slots=True)
class Gauges:
    lines: tuple[Line, ...] = ()
    zones: tuple[Zone, ...] = ()
    ruler: Ruler | None = None
    fps: float | None = None  # the rate at which it was filmed, where the clip's own times are not true
    anchor: str = "auto"  # the point of a box that crosses lines and enters zones

    def changed(
        self,
        width: int,
        height: int,
        lines: Iterable[LineLike] | None = None,
        zones: Iterable[ZoneLike] | None = None,
        ruler: RulerLike | None = None,
        fps: float | None = None,
        anchor: str | None = None,
    ) -> "Gauges":
        """With those that are not None, all read and checked against a picture of this size."""
        lines = self.lines if lines is None else lines
        zones = self.zones if zones is None else zones
        ruler = self.ruler if ruler is None else ruler
        gauges = replace(
            self,
            lines=tuple(_line(one, f"line {n}", width, height) for n, one in enumerate(lines, 1)),
            zones=tuple(_zone(one, f"zone {n}", width, height) for n, one in enumerate(zones, 1)),
            ruler=None if ruler is None else _ruler(ruler, width, height),
            fps=self.fps if fps is None else float(fps),
            anchor=self.anchor if anchor is None else anchor,
        )
        if gauges.fps is not None and not 1 / FARTHEST < gauges.fps < FARTHEST:
            raise OptionError(f"fps is the frames filmed in a second, above 0; got {gauges.fps:g}")
        if gauges.anchor not in ANCHORS:
            raise OptionError(f"unknown anchor {gauges.anchor!r}; choose from {', '.join(ANCHORS)}")
        names = Counter([line.name for line in gauges.lines] + [zone.name for zone in gauges.zones])
        if twice := [name for name, count in names.items() if count > 1]:
            raise OptionError(f"two lines or zones are called {twice[0]!r}; give each its own name")
        return gauges


def edges(corners: tuple[Point, ...]) -> list[tuple[Point, Point]]:
    return list(zip(corners, (*corners[1:], corners[0]), strict=True))


def _line(given: LineLike, default_name: str, width: int, height: int) -> Line:
    name, rest = (given.name, (given.start, given.end)) if isinstance(given, Line) else _named(given)
    name, points = one_line(name) or default_name, _points(_numbers(rest))
    if len(points) != 2 or points[0] == points[1]:
        raise OptionError(f"a line is two different points, [NAME=]X1,Y1,X2,Y2; got {_shown(given)}")
    _check_in_picture(name, points, width, height)
    return Line(name, *points)


def _zone(given: ZoneLike, default_name: str, width: int, height: int) -> Zone:
    name, rest = (given.name, given.corners) if isinstance(given, Zone) else _named(given)
    name, points = one_line(name) or default_name, _points(_numbers(rest))
    if len(points) < 3 or not any(_turn(points[0], *edge) for edge in edges(points)):
        raise OptionError(
            f"a zone is three or more corners round some area, [NAME=]X,Y,X,Y,X,Y...; got {_shown(given)}"
        )
    _check_in_picture(name, points, width, height)
    return Zone(name, points)


def _ruler(given: RulerLike, width: int, height: int) -> Ruler:
    parts = (given.start, given.end, given.metres) if isinstance(given, Ruler) else given
    numbers = _numbers(parts.replace("=", ",") if isinstance(parts, str) else parts)
    points = _points(numbers[:-1])
    if len(points) != 2 or math.dist(*points) < 1 or numbers[-1] < 1 / FARTHEST:
        raise OptionError(
            f"a ruler is two different points and their distance, X1,Y1,X2,Y2=METRES; got {_shown(given)}"
        )
    _check_in_picture("the ruler", points, width, height)
    return Ruler(points[0], points[1], numbers[-1])


def _named(given: Any) -> tuple[str, Any]:
    return given.rpartition("=")[::2] if isinstance(given, str) else ("", given)


def _numbers(given: Any) -> list[float]:
    """None at all, unless each can be read."""
    given = given.decode(errors="replace") if isinstance(given, bytes) else given
    try:
        parts = re.findall(r"[^\s,;()\[\]]+", given) if isinstance(given, str) else given
        pairs = (
            part if isinstance(part, Iterable) and not isinstance(part, str) else [part] for part in parts
        )
        numbers = [float(number) for pair in pairs for number in pair]
    except (TypeError, ValueError, OverflowError):
        return []
    return numbers if all(abs(number) < FARTHEST for number in numbers) else []


def _points(numbers: list[float]) -> tuple[Point, ...]:
    return () if len(numbers) % 2 else tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _shown(given: object) -> str:
    return one_line(repr(given))[:100]


def _turn(a: Point, b: Point, c: Point) -> float:
    """Its sign tells which side of the line from a to b has c."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _check_in_picture(name: str, points: tuple[Point, ...], width: int, height: int) -> None:
    """Part of it will do: an edge that meets the picture, or a zone that holds all of it."""
    picture = ((0, 0), (width, 0), (width, height), (0, height))
    is_round_picture = False
    for a, b in edges(points):
        (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
        turns = [_turn(a, b, corner) for corner in picture]
        if left <= width and right >= 0 and top <= height and bottom >= 0 and min(turns) <= 0 <= max(turns):
            return
        is_round_picture ^= top <= 0 < bottom and turns[0] * (b[1] - a[1]) > 0
    if not is_round_picture:
        raise OptionError(f"{name} is outside the {width} x {height} picture")
