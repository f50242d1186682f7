"""Carrying every detection a little way forward and back in time, for the blur to cover."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.analysis.ownership import matched, tracks_by_frame
from tracker.boxes import Box
from tracker.covers import CARRY_SECONDS, HEAD, PERSON, Glimpse, head_of
from tracker.network.kinds import FACE
from tracker.results import Detection, State, Track
from tracker.tracking.flow import Camera, Grey, object_motions
from tracker.tracking.management import usable
from tracker.tracking.watch import Sightings

SLACK, HELD = 0.1, 0.95  # a track holds a detection if so much of that is within so many sides of its box
LARGE_FACE = 64  # pixels tall; such a face is followed well, and needs no cover as wide as the shoulders


class Seen(NamedTuple):
    frame: int
    time: float
    grey: Grey
    camera: Camera  # its motion since the frame before


@dataclass
class Trail:
    """A box on one frame after another, going one way."""

    boxes: list[Box]
    pace: NDArray = field(default_factory=lambda: np.zeros(2))  # over the background, in pixels a frame


class Carried(NamedTuple):
    frame: int
    time: float
    detection: Detection
    back: Trail
    on: Trail


class Carrier:
    def __init__(self) -> None:
        self._recent: deque[Seen] = deque()
        self._moving: list[Carried] = []
        self._all: list[Carried] = []

    def record(self, seen: Seen, sightings: Sightings) -> None:
        if sightings.before_cut is not None:
            self._start(sightings.before_cut)
            self._recent.clear()
            self._moving = []
        self._moving = [one for one in self._moving if seen.time - one.time <= CARRY_SECONDS]
        if self._moving:
            _extend([one.on for one in self._moving], self._recent[-1].grey, seen.grey, seen.camera)
        self._recent.append(seen)
        while seen.time - self._recent[0].time > CARRY_SECONDS:
            self._recent.popleft()
        self._start(sightings.now)

    def glimpses(self, tracks: Sequence[Track]) -> tuple[Glimpse, ...]:
        """Without those that add nothing to a track."""
        glimpses = [
            Glimpse(frame, x.box, x.label, x.score, tuple(back.boxes[:0:-1]), tuple(on.boxes[1:]))
            for frame, _, x, back, on in self._all
        ]
        index = tracks_by_frame(tracks)
        pairs = list(matched(glimpses, index))
        # Without a track's own detection, a neighbour's would later pass for it.
        rivals = matched((one for one, track in pairs if not track), index)
        contested = {(one.frame, track.id) for one, track in rivals if track}
        return tuple(
            one
            for one, track in pairs
            if not track or (one.frame, track.id) in contested or not _holds(track, one)
        )

    def _start(self, detections: Sequence[Detection]) -> None:
        """They are on the latest frame."""
        frame, time, grey, _ = self._recent[-1]
        view = Box(0, 0, *(side / grey.scale for side in grey.pixels.shape[::-1]))
        new = [Carried(frame, time, x, Trail([x.box]), Trail([x.box])) for x in usable(detections, view)]
        for later, earlier in pairwise(reversed(self._recent)) if new else ():
            _extend([one.back for one in new], later.grey, earlier.grey, later.camera.reversed)
        self._moving += new
        self._all += new


def _extend(trails: Sequence[Trail], before: Grey, after: Grey, camera: Camera) -> None:
    """By the flow. Where that fails, as at the picture's edge, each goes on at its last pace."""
    boxes = [trail.boxes[-1] for trail in trails]
    expected = [camera.moved(box).moved(*trail.pace) for box, trail in zip(boxes, trails, strict=True)]
    flows = object_motions(before, after, boxes, expected, hiding=False)
    for trail, guess, flow in zip(trails, expected, flows, strict=True):
        box = flow.box if flow else guess
        trail.pace += np.subtract(box.centre, guess.centre)
        trail.boxes.append(box)


def _holds(track: Track, glimpse: Glimpse) -> bool:
    seen, box = track.at(glimpse.frame), glimpse.box
    assert seen.box
    if glimpse.label == HEAD:  # a face that is off to one side may be a neighbour's
        is_placed = seen.box.h >= LARGE_FACE and abs(seen.box.centre[0] - box.centre[0]) < box.w / 4
    else:
        whole = head_of(seen.box) if (glimpse.label, seen.label) == (FACE, PERSON) else seen.box
        is_placed = box.share_inside(whole.padded(SLACK)) >= HELD
    return is_placed and all(track.at(frame).state is State.TRACKED for frame in glimpse.path)
