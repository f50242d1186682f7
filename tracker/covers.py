"""What the blur hides besides the tracks."""

from dataclasses import dataclass

from tracker.boxes import Box


@dataclass(frozen=True, slots=True)
class Glimpse:
    """A detection that no track holds. It may be somebody."""

    frame: int
    box: Box
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Cover:
    """A part of the picture that the user hides, on the frames from `start` up to `stop`."""

    box: Box
    start: int
    stop: int
