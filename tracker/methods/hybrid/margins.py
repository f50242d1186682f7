"""Keeping the margins that the user drew."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tracker.boxes import Box


class Margins(NamedTuple):
    """The network hugs the object; this is how the user's box differed from its answer."""

    dx: float = 0.0  # in widths and heights of the network's box
    dy: float = 0.0
    w: float = 1.0  # factors
    h: float = 1.0

    @classmethod
    def between(cls, tight: Box, drawn: Box) -> Margins:
        """Part of any difference is the network's error on one frame, and is left out."""
        dx, dy = 0.4 * np.subtract(drawn.centre, tight.centre) / tight[2:]
        return cls(float(dx), float(dy), (drawn.w / tight.w) ** 0.85, (drawn.h / tight.h) ** 0.85)

    def add(self, tight: Box) -> Box:
        return tight.moved(self.dx * tight.w, self.dy * tight.h).resized(tight.w * self.w, tight.h * self.h)

    def remove(self, drawn: Box) -> Box:
        tight = drawn.resized(drawn.w / self.w, drawn.h / self.h)
        return tight.moved(-self.dx * tight.w, -self.dy * tight.h)
