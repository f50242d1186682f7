"""One spell without the target: where it is expected, and where to look for it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.methods.protocol import Proposal
from tracker.methods.settings import Settings
from tracker.methods.strangers import CERTAIN_IDENTITY, Doubt
from tracker.methods.sweep import Sweep
from tracker.results import Image

EAGER_FRAMES = 5  # a target that has just gone missing is looked for on every frame, but only nearby
EXPECTED_WITHIN = (0.5, 1.5)  # box sides from the prediction: fully, and not at all
LEAVING_FRAMES = 10  # a target that will be at the edge so soon is on its way out
VELOCITY_DECAY = 0.95  # per frame
WANDER = 0.1  # how far a hidden target may get from its prediction, in box sides a frame
BLINK_FRAMES, LEAST_SUSPICION = 2, 0.6  # after longer than a blink, even a neighbour may be a stranger


def is_leaving(box: Box, velocity: NDArray, view: Box) -> bool:
    soon = box.moved(*LEAVING_FRAMES * velocity)
    return box.grown(1.5).share_inside(view) < 0.99 and soon.share_inside(view) < 0.9 * box.share_inside(view)


class Absence:
    def __init__(
        self, last: Box, velocity: NDArray, view: Box, settings: Settings, sweep: Sweep | None
    ) -> None:
        self.expected, self.velocity, self.frames = last, velocity, 0
        self._view, self._settings, self._sweep = view, settings, sweep
        self._has_a_trace, self._has_left = False, is_leaving(last, velocity, view)
        self.is_view_fixed = True  # so far, neither has the camera moved nor was the picture interrupted
        self._coasting = last  # the prediction, had it followed no trace

    @property
    def is_long(self) -> bool:
        return self.frames > self._settings.lost_after

    @property
    def is_in_view(self) -> bool:
        return self.expected.share_inside(self._view) > 0.5

    def advance(self, trace: Proposal | None, *, looked: bool) -> None:
        """One more frame. The prediction follows a faint trace of the target, or else coasts."""
        self.frames += 1
        self._coasting = self._coasting.moved(*self.velocity)
        trace = None if trace and self._misleads(trace) else trace
        self._has_a_trace = trace is not None if looked else self._has_a_trace
        if trace:
            self.expected = trace.box.resized(*self.expected.towards(trace.box, trace.confidence)[2:])
        elif self.is_in_view:
            self.expected = self.expected.moved(*self.velocity)
        self.velocity = self.velocity * VELOCITY_DECAY

    def doubt(self, box: Box) -> Doubt:
        """A trace may have led to a look-alike, so suspicion goes by the coasting prediction too."""
        surprise, least = _remoteness(box, self.expected), LEAST_SUSPICION * (self.frames > BLINK_FRAMES)
        suspicion = 1.0 if self._has_left else max(surprise, least, _remoteness(box, self._coasting))
        is_too_far = box.distance(self._coasting) > self._coasting.side * (1 + WANDER * self.frames)
        return Doubt(surprise, suspicion, self.is_view_fixed and (self._has_left or is_too_far))

    def guesses(self, frame: Image) -> Iterator[Box]:
        """At most two. The longer the target is gone, the less often one of them is the prediction."""
        turn, idle = divmod(self.frames, self._settings.search_every)
        is_fresh = self.frames <= EAGER_FRAMES
        is_traced = self._has_a_trace and not self.is_long
        if is_fresh or not idle or (is_traced and self.frames % self._settings.trace_every == 0):
            yield self._sweep.guess(frame) if self._sweep and self.is_long and turn % 3 else self.expected
        if self._sweep and not is_fresh and not idle:
            yield self._sweep.guess(frame)

    def _misleads(self, trace: Proposal) -> bool:
        """Back into the picture, to something else, after the target has left."""
        is_elsewhere = not self.is_in_view or self.doubt(trace.box).surprise > 0.5
        return self._has_left and is_elsewhere and trace.identity < CERTAIN_IDENTITY


def _remoteness(box: Box, prediction: Box) -> float:
    return float(np.interp(box.distance(prediction) / prediction.side, EXPECTED_WITHIN, (0, 1)))
