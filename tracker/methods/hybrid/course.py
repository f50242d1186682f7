"""Where the target would be had it kept its course, which tells it from a distractor that crosses it."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from tracker.boxes import Box

LEAST_FRAMES, MOST_FRAMES = 4, 12  # that a line is fitted to
LATEST_FRAMES = 2  # are left out, since whatever passes in front drags the flow along
WOBBLE = 0.1  # in box sides; a course that strays so far from its line is 1/e as much evidence


class Forecast(NamedTuple):
    box: Box
    weight: float  # from 0 to 1


class Course:
    def __init__(self, box: Box) -> None:
        self._boxes = deque([box], maxlen=MOST_FRAMES + LATEST_FRAMES)

    def extend(self, box: Box) -> None:
        self._boxes.append(box)

    def forecast(self) -> Forecast | None:
        """For the next frame."""
        if len(self._boxes) < LEAST_FRAMES + LATEST_FRAMES:
            return None
        centres, last = np.array([box.centre for box in self._boxes])[:-LATEST_FRAMES], self._boxes[-1]
        frames = np.arange(len(centres)) - (len(centres) - 1) / 2
        # The least-squares line, which np.polyfit is slow to find.
        middle, velocity = centres.mean(axis=0), frames @ centres / (frames @ frames)
        wobble = np.abs(centres - middle - np.outer(frames, velocity)).mean() / last.side
        x, y = middle + velocity * (frames[-1] + LATEST_FRAMES + 1)
        return Forecast(Box.from_centre(x, y, last.w, last.h), math.exp(-wobble / WOBBLE))
