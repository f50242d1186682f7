"""All that a record's gauges measure. Each part is worked out when it is first asked for."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.analysis.counting import Crossing, Stay, crossings, stays
from tracker.analysis.motion import Motion, Smoother
from tracker.analysis.trajectories import Series, Trajectory, trajectories
from tracker.gauges import Line, Zone
from tracker.results import Record


class Count(NamedTuple):
    name: str
    label: str
    ins: int
    outs: int


@dataclass(frozen=True, eq=False)
class Tally:
    """A line's crossings, or a zone's entries and exits."""

    name: str
    crossings: list[Crossing]
    running: NDArray[np.int64]  # frames x 2: how many have gone in, and out, up to and on each frame


@dataclass(frozen=True, eq=False)
class ZoneTally(Tally):
    stays: list[Stay]

    @property
    def occupancy(self) -> NDArray[np.int64]:
        return self.running[:, 0] - self.running[:, 1]


class Measures:
    """An array over frames has a row for each of the record's, from `record.start`."""

    def __init__(self, record: Record) -> None:
        self.record, self.gauges = record, record.gauges

    @property
    def unit(self) -> str:
        return "m" if self.gauges.ruler else "px"

    @cached_property
    def times(self) -> Series:
        """In true seconds."""
        return (
            np.array(self.record.frames) / self.gauges.fps if self.gauges.fps else np.array(self.record.times)
        )

    @cached_property
    def trajectories(self) -> list[Trajectory]:
        record = self.record
        return [path for track in record.tracks for path in trajectories(record, track, self.gauges.anchor)]

    @cached_property
    def lines(self) -> dict[str, Tally]:
        return {line.name: self._line(line) for line in self.gauges.lines}

    @cached_property
    def zones(self) -> dict[str, ZoneTally]:
        return {zone.name: self._zone(zone) for zone in self.gauges.zones}

    @cached_property
    def counts(self) -> list[Count]:
        """For each line and zone, a row for each label that it counted; if none, a 0 for every label."""
        rows = []
        for name, tally in (*self.lines.items(), *self.zones.items()):
            totals = Counter((one.label, one.is_in) for one in tally.crossings)
            labels = {label for label, _ in totals} or {track.label for track in self.record.tracks}
            rows += [Count(name, x, totals[x, True], totals[x, False]) for x in sorted(labels)]
        return rows

    @cached_property
    def motion(self) -> dict[int, Motion]:
        """By track id. With a ruler it is in metres from the ruler's start, with y upward."""
        smooth, visits, motions = Smoother(self.times), dict[int, list[Trajectory]](), {}
        for path in self.trajectories:
            visits.setdefault(path.id, []).append(path)
        for track_id, paths in visits.items():
            frames = np.arange(paths[0].frames.start, paths[-1].frames.stop)
            points = np.full((len(frames), 2), np.nan)
            for path in paths:
                at = path.frames.start - frames[0]
                points[at : at + len(path.frames)] = np.where(path.is_seen[:, None], path.centres, np.nan)
            if ruler := self.gauges.ruler:
                scale = ruler.metres / math.dist(ruler.start, ruler.end)
                points = (points - ruler.start) * (scale, -scale)
            rows = frames - self.record.start
            motions[track_id] = Motion(
                track_id, paths[0].label, frames, self.times[rows], *smooth(rows[0], points)
            )
        return motions

    def _line(self, line: Line) -> Tally:
        return Tally(
            line.name, *self._tallied(x for path in self.trajectories for x in crossings(line, path))
        )

    def _zone(self, zone: Zone) -> ZoneTally:
        """A target that appears in it has gone in, and one that vanishes has gone out."""
        times, frames = self.times, self.record.frames
        ends = np.append(times, 2 * times[-1] - times[max(-2, -len(times))])  # the last frame lasts too
        visits = sorted(
            Stay(
                x.start,
                x.stop,
                path.id,
                path.label,
                float(ends[x.stop - frames.start] - ends[x.start - frames.start]),
            )
            for path in self.trajectories
            for x in stays(zone, path)
        )
        entries = [Crossing(stay.start, stay.id, stay.label, True) for stay in visits]
        exits = [Crossing(stay.stop, stay.id, stay.label, False) for stay in visits if stay.stop in frames]
        return ZoneTally(zone.name, *self._tallied(entries + exits), visits)

    def _tallied(self, found: Iterable[Crossing]) -> tuple[list[Crossing], NDArray[np.int64]]:
        ordered, steps = sorted(found), np.zeros((len(self.times), 2), np.int64)
        for one in ordered:
            steps[one.frame - self.record.start, 0 if one.is_in else 1] += 1
        return ordered, steps.cumsum(axis=0)
