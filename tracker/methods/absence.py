"""One spell without the target: where it is expected, and where to look for it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.methods.protocol import Proposal
from tracker.methods.settings import Settings
from tracker.methods.sweep import Sweep
from tracker.results import Image

EAGER_FRAMES = 5  # a target that has just gone missing is looked for on every frame, but only nearby
EXPECTED_WITHIN = (0.5, 1.5)  # box sides from the prediction: fully, and not at all
VELOCITY_DECAY = 0.95  # per frame


class Absence:
    def __init__(
        self, last: Box, velocity: NDArray, view: Box, settings: Settings, sweep: Sweep | None
    ) -> None:
        self.expected, self.velocity, self.frames = last, velocity, 0
        self._view, self._settings, self._sweep = view, settings, sweep
        self._has_a_trace = False

    @property
    def is_long(self) -> bool:
        return self.frames > self._settings.lost_after

    @property
    def is_in_view(self) -> bool:
        return self.expected.share_inside(self._view) > 0.5

    def advance(self, trace: Proposal | None) -> None:
        """One more frame. The prediction follows a faint trace of the target, or else coasts."""
        self.frames += 1
        self._has_a_trace = trace is not None
        if trace:
            self.expected = trace.box.resized(*self.expected.towards(trace.box, trace.confidence)[2:])
        elif self.is_in_view:
            self.expected = self.expected.moved(*self.velocity)
        self.velocity = self.velocity * VELOCITY_DECAY

    def surprise(self, box: Box) -> float:
        """From 0, where the target is expected, to 1."""
        return float(np.interp(box.distance(self.expected) / self.expected.side, EXPECTED_WITHIN, (0, 1)))

    def guesses(self, frame: Image) -> Iterator[Box]:
        """At most two. The longer the target is gone, the less often one of them is the prediction."""
        turn, idle = divmod(self.frames, self._settings.search_every)
        is_fresh = self.frames <= EAGER_FRAMES
        if is_fresh or not idle or (self._has_a_trace and not self.is_long):
            yield self._sweep.guess(frame) if self._sweep and self.is_long and turn % 3 else self.expected
        if self._sweep and not is_fresh and not idle:
            yield self._sweep.guess(frame)
