"""Everywhere that a track's target may be on a frame, which is more than its box."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tracker.boxes import Box
from tracker.results import Observation, Record, State, Track

SMEAR_SECONDS = 0.04  # a fast target is smeared towards where it was and will be
SWELL_SECONDS = 0.3  # over which a doubt spreads, so that a cover's size does not jump
PASSAGE_SECONDS = 0.3  # of its way in and out, at the pace that it had
LINGER_SECONDS = 1.0  # it may stay where it was lost for so long, and be as early where it is found


class Place(NamedTuple):
    box: Box
    doubt: float  # from 0 to 1


class Whereabouts:
    def __init__(self, record: Record, track: Track) -> None:
        self._record, self.track = record, track
        self._sure = [frame for frame, seen in track if seen.box and seen.state is State.TRACKED]
        self._boxed = [frame for frame, seen in track if seen.box]

    @property
    def frames(self) -> range:
        """Those on which it may have a place."""
        first, last = (self._near(self.track.frames[end], PASSAGE_SECONDS) for end in (0, -1))
        return range(first.start, last.stop)

    def at(self, frame: int) -> Iterator[Place]:
        seen = self.track.at(frame)
        if seen.box:
            yield Place(self._smeared(frame), self._doubt(frame))
        else:
            yield from (Place(box, 1) for box in self._beyond_sight(frame))
        if seen.state is not State.TRACKED and len(ends := _either_side(self._sure, frame)) == 2:
            # A prediction can go astray, so also on the straight way between two sightings.
            gone, to_come = (self._seconds(frame, end) for end in ends)
            if min(gone, to_come) <= LINGER_SECONDS:
                yield Place(self._box(ends[0]).towards(self._box(ends[1]), gone / (gone + to_come)), 1)

    def _smeared(self, frame: int) -> Box:
        hull = box = self._box(frame)
        for other in frame - 1, frame + 1:
            if near := self.track.at(other).box:
                hull = hull.hull(box.towards(near, min(1, SMEAR_SECONDS / self._seconds(frame, other))))
        return hull

    def _doubt(self, frame: int) -> float:
        return max(
            _doubt(self.track.at(other)) * (1 - self._seconds(frame, other) / SWELL_SECONDS)
            for other in self._near(frame, SWELL_SECONDS)
            if other in self.track.frames
        )

    def _beyond_sight(self, frame: int) -> Iterator[Box]:
        for end in _either_side(self._boxed, frame):
            seconds, box = self._seconds(frame, end), self._box(end)
            if seconds <= LINGER_SECONDS and frame in self.track.frames:
                yield box
            if seconds <= PASSAGE_SECONDS:
                mirrored = self.track.at(2 * end - frame).box or box
                yield Box.from_centre(*mirrored.towards(box, 2).centre, box.w, box.h)

    def _box(self, frame: int) -> Box:
        box = self.track.at(frame).box
        assert box
        return box

    def _seconds(self, frame: int, other: int) -> float:
        return max(1e-6, abs(self._record.time(frame) - self._record.time(other)))

    def _near(self, frame: int, seconds: float) -> range:
        record, now = self._record, self._record.time(frame)
        return record.frames[
            bisect_left(record.times, now - seconds) : bisect_right(record.times, now + seconds)
        ]


def _either_side(frames: list[int], frame: int) -> list[int]:
    """The last before it and the first after it, where there are such."""
    after = bisect_left(frames, frame)
    return frames[max(0, after - 1) : after + 1]


def _doubt(seen: Observation) -> float:
    return 1 - seen.confidence if seen.state is State.TRACKED else 1
