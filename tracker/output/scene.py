"""The targets that a look shows, indexed by frame and placed on the picture."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from tracker.boxes import Box
from tracker.results import Observation, Record, Track


class Sight(NamedTuple):
    track: Track
    seen: Observation
    box: Box  # in the picture's pixels


class Scene:
    """With the index, a frame costs nothing for the tracks that are not on it."""

    def __init__(self, record: Record, tracks: Sequence[Track], size: tuple[int, int]) -> None:
        self.record, self.tracks, self.size = record, tracks, size
        self._present: dict[int, list[Track]] = {}
        for track in tracks:
            for frame, seen in track:
                if seen.box:
                    self._present.setdefault(frame, []).append(track)

    def on(self, frame: int) -> list[Sight]:
        observed = ((track, track.at(frame)) for track in self._present.get(frame, ()))
        return [Sight(track, seen, self.placed(seen.box)) for track, seen in observed if seen.box]

    def placed(self, box: Box) -> Box:
        return box.scaled(self.size[0] / self.record.width, self.size[1] / self.record.height)

    def frame_at(self, time: float) -> int:
        """The first frame that is not earlier."""
        return self.record.start + bisect_left(self.record.times, time)
