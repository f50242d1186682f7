"""What a user lays over a clip to measure it: lines, zones and a ruler, in the picture's pixels."""

from dataclasses import dataclass

Point = tuple[float, float]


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


@dataclass(frozen=True, slots=True)
class Gauges:
    lines: tuple[Line, ...] = ()
    zones: tuple[Zone, ...] = ()
    ruler: Ruler | None = None
    fps: float | None = None  # the rate at which it was filmed, where the clip's own times are not true
