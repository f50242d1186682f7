"""How the camera and each object moved from one frame to the next, by sparse optical flow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.crops import grey
from tracker.methods.protocol import Estimate
from tracker.results import Image

PIXELS = 250_000  # of the grey copy of a frame that the flow runs on
WINDOW, LEVELS = (9, 9), 3
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
ROUND_TRIP = 1.0  # pixels; a point that comes back further from its start was lost on the way
LEAST_POINTS = 4
SAME_DEPTH = 0.25  # of a box's height, between the bottoms of two boxes


def _grid(across: NDArray, down: NDArray) -> NDArray:
    return np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)


# In shares of a box, and of the frame. Legs swing, and a box's rim is background, so both are left out.
ON_OBJECT = _grid(np.linspace(0.3, 0.7, 3), np.linspace(0.12, 0.62, 6))
ON_BACKGROUND = _grid(np.linspace(0.05, 0.95, 10), np.linspace(0.08, 0.92, 6))


class Grey(NamedTuple):
    pixels: Image
    scale: float  # its size over the frame's

    @classmethod
    def of(cls, image: Image) -> Grey:
        height, width = image.shape[:2]
        scale = min(1.0, (PIXELS / (width * height)) ** 0.5)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        return cls(grey(cv2.resize(image, size)), scale)  # type: ignore[arg-type]


class Camera(NamedTuple):
    """How the background moved: with points as complex numbers, z went to `factor * z + shift`."""

    factor: complex = 1
    shift: complex = 0

    def moved(self, box: Box) -> Box:
        centre, zoom = self.factor * complex(*box.centre) + self.shift, abs(self.factor)
        return Box.from_centre(centre.real, centre.imag, box.w * zoom, box.h * zoom)

    @property
    def reversed(self) -> Camera:
        return Camera(1 / self.factor, -self.shift / self.factor) if self.factor else Camera()


def camera_motion(before: Grey, after: Grey, boxes: Sequence[Box]) -> Camera:
    """From the points that are in none of the boxes."""
    starts = ON_BACKGROUND * before.pixels.shape[::-1] / before.scale
    starts = starts[~_inside(starts, np.reshape(boxes, (-1, 4))).any(axis=-1)]
    ends, found = _follow(before, after, starts, starts)
    if found.sum() < 2 * LEAST_POINTS:
        return Camera()
    matrix, _ = cv2.estimateAffinePartial2D(starts[found], ends[found], method=cv2.LMEDS)
    return Camera() if matrix is None else Camera(complex(*matrix[:, 0]), complex(*matrix[:, 2]))


def object_motions(
    before: Grey, after: Grey, boxes: Sequence[Box], expected: Sequence[Box], *, hiding: bool = True
) -> list[Estimate | None]:
    """Each box as it moved, at its expected size; None where too little of it could be followed.

    With `hiding`, the boxes are of different things, and points that another may hide are left out.
    """
    rows, guesses = np.reshape(boxes, (-1, 1, 4)), np.reshape(expected, (-1, 1, 4))
    starts = rows[..., :2] + ON_OBJECT * rows[..., 2:]
    ends, found = _follow(before, after, starts, guesses[..., :2] + ON_OBJECT * guesses[..., 2:])
    if hiding:
        found &= ~(_inside(starts, rows[:, 0]) & _may_hide(rows[:, 0])[:, None]).any(axis=-1)
    return [
        _moved(box.resized(guess.w, guess.h), shifts[usable])
        for box, guess, shifts, usable in zip(boxes, expected, ends - starts, found, strict=True)
    ]


def _follow(before: Grey, after: Grey, starts: NDArray, guesses: NDArray) -> tuple[NDArray, NDArray]:
    """Where the points went, and which of them return to their start when they are followed backwards."""
    if not starts.size:
        return starts, np.zeros(starts.shape[:-1], bool)

    def flow(source: Grey, goal: Grey, points: NDArray, near: NDArray) -> tuple[NDArray, NDArray]:
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            source.pixels, goal.pixels, points, near.copy(),
            winSize=WINDOW, maxLevel=LEVELS, criteria=STOP, flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )  # fmt: skip
        return moved, status.ravel() > 0

    first, guess = ((x.reshape(-1, 2) * before.scale).astype(np.float32) for x in (starts, guesses))
    ends, went = flow(before, after, first, guess)
    back, came = flow(after, before, ends, first)
    found = went & came & (np.hypot(*(back - first).T) < ROUND_TRIP)
    return ends.reshape(starts.shape) / before.scale, found.reshape(starts.shape[:-1])


def _inside(points: NDArray, boxes: NDArray) -> NDArray:
    """Whether each point is in each box, along a new last axis."""
    offsets = points[..., None, :] - boxes[:, :2]
    return ((offsets >= 0) & (offsets < boxes[:, 2:])).all(axis=-1)


def _may_hide(boxes: NDArray) -> NDArray:
    """Whether the box of each column may be in front of that of each row. What stands lower is nearer."""
    bottoms = boxes[:, 1] + boxes[:, 3]
    return (bottoms > (bottoms - SAME_DEPTH * boxes[:, 3])[:, None]) & ~np.eye(len(boxes), dtype=bool)


def _moved(box: Box, shifts: NDArray) -> Estimate | None:
    if len(shifts) < LEAST_POINTS:
        return None
    shift = np.median(shifts, axis=0)
    return Estimate(box.moved(*shift), float(np.median(np.hypot(*(shifts - shift).T))) / box.side)
