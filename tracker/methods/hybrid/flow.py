"""The cheap model: a box carried from frame to frame by the optical flow of a grid of points."""

from typing import NamedTuple

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop, grey
from tracker.results import Image

SIZE, CONTEXT = 96, 2.0  # the crop's side in pixels, and over the box's
_ACROSS = SIZE / 2 - 0.5 + np.linspace(-0.36, 0.36, 5) * SIZE / CONTEXT
POINTS = np.stack(np.meshgrid(_ACROSS, _ACROSS), axis=-1).reshape(-1, 2).astype(np.float32)
FIRST, SECOND = np.triu_indices(len(POINTS), 1)
SPACINGS = np.linalg.norm(POINTS[FIRST] - POINTS[SECOND], axis=1)
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)


class Carried(NamedTuple):
    box: Box
    disagreement: float  # how far the median point is from moving with the box, in box sides


class Flow:
    def start(self, frame: Image, box: Box) -> None:
        self._box, self._patch = box, _patch(frame, box)

    def carry(self, frame: Image, shift: tuple[float, float] = (0, 0)) -> Carried:
        """`shift` is where the box is expected to have moved."""
        box = self._box.moved(*shift)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._patch, _patch(frame, box), POINTS, None, winSize=(11, 11), maxLevel=2, criteria=STOP
        )
        found = found.ravel() > 0
        if found.sum() < len(POINTS) / 3:
            return Carried(box, 1.0)
        growth = np.linalg.norm(moved[FIRST] - moved[SECOND], axis=1) / SPACINGS
        scale = float(np.clip(_median(growth[found[FIRST] & found[SECOND]]), 0.9, 1.1))
        middle = SIZE / 2 - 0.5
        motions = (moved - middle - scale * (POINTS - middle))[found] * (CONTEXT / SIZE)
        motion = _median(motions)
        disagreement = float(_median(np.linalg.norm(motions - motion, axis=1)))
        return Carried(box.moved(motion[0] * box.w, motion[1] * box.h).grown(scale), disagreement)


def _patch(frame: Image, box: Box) -> Image:
    return grey(crop(frame, box.grown(CONTEXT), (SIZE, SIZE)))


def _median(values: np.ndarray) -> np.ndarray:
    """Several times quicker than np.median on so few values."""
    return np.sort(values, axis=0)[len(values) // 2]
