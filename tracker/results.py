"""What tracking is asked for and what it gives back, as plain immutable values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.covers import Cover, Glimpse
from tracker.errors import OptionError
from tracker.gauges import Gauges
from tracker.masks import Mask
from tracker.styles import Style

Image = NDArray[np.uint8]  # rows x columns x BGR
Floats = NDArray[np.float32]

UNKNOWN = "unknown"  # the label until the category is decided
OTHER = "other"  # decided, and none of the chosen classes
SURE = 0.6  # the least confidence at which a tracked box needs no second look


class State(StrEnum):
    TRACKED = "tracked"
    OCCLUDED = "occluded"  # the box is a prediction
    LOST = "lost"  # there is no box


@dataclass(frozen=True, slots=True)
class Inside:
    """A method's workings on one frame, in frame pixels. Kept only with the setting `inside`."""

    points: Floats | None = None  # n x 2: matched points or particles
    inner: Box | None = None
    outer: Box | None = None
    runners_up: tuple[Box, ...] = ()
    picture: Image | None = None  # a small inset, such as the current filters
    values: Mapping[str, float] = field(default_factory=dict)  # energies and class costs


@dataclass(frozen=True, slots=True)
class Observation:
    """One target on one frame."""

    box: Box | None
    state: State
    confidence: float
    label: str = UNKNOWN
    label_confidence: float = 0.0
    inside: Inside | None = None
    mask: Mask | None = field(default=None, kw_only=True)  # None until masks are asked for

    @property
    def is_sure(self) -> bool:
        return self.state is State.TRACKED and self.confidence >= SURE


@dataclass(frozen=True, slots=True)
class TrackedObject(Observation):
    """An observation of one of many objects, with the id that it keeps from frame to frame."""

    id: int = 0

    @classmethod
    def of(cls, track_id: int, seen: Observation) -> TrackedObject:
        return cls(
            seen.box, seen.state, seen.confidence, seen.label, seen.label_confidence, seen.inside, track_id
        )


ABSENT = Observation(None, State.LOST, 0.0)


class Click(NamedTuple):
    """A point that is on an object, or one that is not."""

    x: float
    y: float
    is_on: bool = True


@dataclass(frozen=True, slots=True)
class Keyframe:
    frame: int
    box: Box
    clicks: tuple[Click, ...] = ()  # those that selected the object in the box


@dataclass(frozen=True, slots=True)
class Target:
    """Something to follow, as the boxes that the user gave for it."""

    keyframes: tuple[Keyframe, ...]
    name: str = ""


@dataclass(frozen=True, slots=True)
class Detection:
    box: Box
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Stretch:
    """The frames from `start` up to `stop`, or else to the end, however much of the clip is tracked."""

    start: int = 0
    stop: int | None = None

    def __contains__(self, frame: int) -> bool:
        return self.start <= frame and (self.stop is None or frame < self.stop)

    def of(self, frames: range) -> range:
        """Those of these frames that it holds."""
        stop = frames.stop if self.stop is None else min(self.stop, frames.stop)
        return range(max(self.start, frames.start), stop)


@dataclass(frozen=True, slots=True)
class Label:
    """The user's own label for a target."""

    text: str
    frames: Stretch = Stretch()


class Origin(StrEnum):
    DRAWN = "drawn"  # followed from the user's keyframes
    FOUND = "found"  # by a detector, whose first box is its keyframe
    EDITED = "edited"  # a path that the user has reshaped, and that its keyframes alone would not give again


@dataclass(frozen=True, slots=True)
class Track:
    """A target's observations on consecutive frames from `start`. Ids count from 1."""

    id: int
    target: Target
    start: int
    observations: tuple[Observation, ...]  # they show the user's labels
    origin: Origin = Origin.DRAWN
    labels: tuple[Label, ...] = ()  # a later one outranks an earlier one
    bounds: Stretch = Stretch()  # that a trim or a split has left it

    @property
    def drawn(self) -> tuple[Keyframe, ...]:
        """The keyframes that the user gave."""
        return () if self.origin is Origin.FOUND else self.target.keyframes

    @property
    def frames(self) -> range:
        return range(self.start, self.start + len(self.observations))

    def at(self, frame: int) -> Observation:
        return self.observations[frame - self.start] if frame in self.frames else ABSENT

    def __iter__(self) -> Iterator[tuple[int, Observation]]:
        return enumerate(self.observations, self.start)

    def spans(self, *states: State) -> list[range]:
        """Each run of frames spent in one of these states."""
        runs = groupby(self.frames, lambda frame: self.at(frame).state in states)
        return [range(run[0], run[-1] + 1) for wanted, frames in runs if wanted and (run := list(frames))]

    @property
    def label(self) -> str:
        """The label that it carries on most frames."""
        labels = Counter(seen.label for seen in self.observations if seen.box and seen.label != UNKNOWN)
        return max(labels, key=labels.__getitem__, default=UNKNOWN)

    @property
    def title(self) -> str:
        """What captions call it."""
        label = "target" if self.label in (UNKNOWN, OTHER) else self.label
        return self.target.name or f"{label} {self.id}"


class EventKind(StrEnum):
    APPEARS = "appears"
    LEAVES = "leaves"
    HIDDEN = "hidden"
    RETURNS = "returns"
    CHANGES_LABEL = "changes label"
    PASSES_BEHIND = "passes behind"
    GETS_IN = "gets in"
    ROUND = "round"


@dataclass(frozen=True, slots=True)
class Event:
    frame: int
    kind: EventKind
    ids: tuple[int, ...]  # the tracks involved, subject first
    caption: str


THUMBNAIL_SIDE = 24


@dataclass(frozen=True, slots=True)
class Thumbnail:
    frame: int
    luma: bytes = field(repr=False)  # the frame, squeezed into a square of THUMBNAIL_SIDE, row by row


@dataclass(frozen=True, slots=True)
class Finding:
    """How targets were found, besides those that were drawn."""

    auto: str = "detect"
    most_targets: int | None = None
    own_detector: bool = False  # or stored detections; a record holds neither
    thorough: bool = False  # as the blur needs


@dataclass(frozen=True, slots=True)
class Record:
    """All that pass one learns of a clip, and all that the user says of it: enough to go on from."""

    clip_name: str
    clip_frames: int
    width: int
    height: int
    start: int  # the first frame tracked
    times: tuple[float, ...]  # of each tracked frame, in seconds from the clip's first frame
    method: str
    classes: str
    effort: str
    tracks: tuple[Track, ...]
    events: tuple[Event, ...] = ()
    warnings: tuple[str, ...] = ()
    fingerprint: tuple[Thumbnail, ...] = ()  # to know the clip by
    glimpses: tuple[Glimpse, ...] = ()
    covers: tuple[Cover, ...] = ()
    style: Style = field(default_factory=Style)
    gauges: Gauges = field(default_factory=Gauges)
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)  # those that the user changed
    own_classes: bytes = field(default=b"", repr=False)  # as a saved class set
    finding: Finding | None = None
    removed: tuple[Track, ...] = ()  # what was deleted or trimmed off, so that a rerun leaves it out too
    last_id: int = 0  # the highest that was in use before the latest edit

    @property
    def next_id(self) -> int:
        """No id is given twice, so none comes to mean someone else."""
        return max([self.last_id, *(track.id for track in self.tracks)]) + 1

    @property
    def needs_thorough_pass(self) -> bool:
        """Whether it is to be blurred, but its targets were found in the quicker way that serves boxes."""
        return self.style.hides and self.finding is not None and not self.finding.thorough

    @property
    def frames(self) -> range:
        return range(self.start, self.start + len(self.times))

    def track(self, track_id: int) -> Track:
        for track in self.tracks:
            if track.id == track_id:
                return track
        raise OptionError(f"there is no target {track_id}; the ids are {[track.id for track in self.tracks]}")

    def time(self, frame: int) -> float:
        return self.times[frame - self.start]


@dataclass(frozen=True, slots=True)
class Progress:
    """Sent after each frame. Raise from the callback to stop the job; nothing is left behind."""

    stage: str  # "tracking", "outlining", "rendering" or "exporting"
    done: int
    total: int
    image: Image | None = None  # while tracking: the frame, and what is seen on it by track id
    seen: Mapping[int, Observation] = field(default_factory=dict)


OnProgress = Callable[[Progress], None]
