"""The stretches of a record that deserve a second look."""

from collections.abc import Iterator
from dataclasses import dataclass

from tracker.results import Record, State, Track

BLINK_SECONDS = 0.2  # a briefer doubt is not worth a look, and a briefer certainty does not end one


@dataclass(frozen=True, slots=True)
class Doubt:
    """A target is doubtful on the frames from `start` up to `stop`."""

    track_id: int
    start: int
    stop: int
    state: State  # the worst that it is in; `tracked` means with little confidence

    @property
    def frame(self) -> int:
        """The one to show."""
        return (self.start + self.stop - 1) // 2


def doubts(record: Record) -> list[Doubt]:
    """In order of time."""
    every = (doubt for track in record.tracks for doubt in _doubts_of(record, track))
    return sorted(every, key=lambda doubt: (doubt.start, doubt.track_id))


def _doubts_of(record: Record, track: Track) -> Iterator[Doubt]:
    def is_blink(first: int, last: int) -> bool:
        return record.time(last) - record.time(first) < BLINK_SECONDS

    runs: list[list[int]] = []
    for frame in (frame for frame, seen in track if not seen.is_sure):
        if runs and is_blink(runs[-1][-1] + 1, frame):
            runs[-1].append(frame)
        else:
            runs.append([frame])
    for run in runs:
        if not is_blink(run[0], min(run[-1] + 1, record.frames[-1])):
            worst = max((track.at(frame).state for frame in run), key=list(State).index)
            yield Doubt(track.id, run[0], run[-1] + 1, worst)
