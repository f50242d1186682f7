"""Turning the library's progress, which comes on every frame, into a few reports a second."""

import time
from base64 import b64encode
from dataclasses import dataclass

from tracker.boxes import Box
from tracker.results import Progress, State
from webapp.tasks.pictures import jpeg, shrunk
from webapp.workers import Send

INTERVAL = 0.15  # seconds
GLIMPSE_SIDE = 720


@dataclass(frozen=True)
class Sighting:
    id: int
    box: Box
    state: State
    label: str


@dataclass(frozen=True)
class Glimpse:
    """The frame that is being tracked."""

    picture: str  # a data URL
    sightings: list[Sighting]


@dataclass(frozen=True)
class Report:
    stage: str
    passes_done: int  # a job goes over its frames several times: to track, then to render
    share: float  # of the current pass
    glimpse: Glimpse | None


class Reporter:
    def __init__(self, send: Send) -> None:
        self._send, self._due = send, 0.0
        self._passes_done, self._stage, self._done = -1, "", 0

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self._stage or progress.done < self._done:
            self._passes_done += 1
        self._stage, self._done = progress.stage, progress.done
        if time.monotonic() >= self._due:
            self._send(
                Report(self._stage, self._passes_done, self._done / progress.total, _glimpse(progress))
            )
            self._due = time.monotonic() + INTERVAL


def _glimpse(progress: Progress) -> Glimpse | None:
    if progress.image is None:
        return None
    picture = b64encode(jpeg(shrunk(progress.image, GLIMPSE_SIDE))).decode()
    sightings = [Sighting(id, s.box, s.state, s.label) for id, s in progress.seen.items() if s.box]
    return Glimpse(f"data:image/jpeg;base64,{picture}", sightings)
