"""Whether the camera stands still, from a few frames."""

import math
from itertools import pairwise

import cv2
import numpy as np

from tracker.results import Image, Record
from tracker.tracking.flow import Grey
from tracker.video.clip import Clip

SAMPLES = 8
SPACING = 16  # pixels between the points that are followed
CALMEST = 0.2  # share of the points
LEAST_POINTS = 12  # a plain wall tells nothing
STILL = 0.01  # of the picture's diagonal: how far the background may travel in all
FLAT = 5e-4  # the least eigenvalue of a window that holds more than noise, in OpenCV's units


def camera_moves(record: Record, clip: Clip) -> bool:
    numbers = np.unique(np.linspace(record.start, record.frames[-1], SAMPLES, dtype=int)).tolist()
    greys = ((n, Grey.of(frame.bgr())) for n in numbers for frame in clip.frames(n, n + 1))
    travelled = 0.0
    for (first, before), (second, after) in pairwise(greys):
        background = np.ones_like(before.pixels)
        for box in filter(None, (track.at(n).box for track in record.tracks for n in (first, second))):
            corners = box.grown(1.5).scaled(before.scale, before.scale).corners
            left, top, right, bottom = (max(0, round(edge)) for edge in corners)
            background[top:bottom, left:right] = 0
        travelled += _shift(before.pixels, after.pixels, background) / before.scale
        if travelled > STILL * math.hypot(record.width, record.height):
            return True
    return False


def _shift(before: Image, after: Image, background: Image) -> float:
    """How far the calmest part of the picture moved: things that were not tracked may carry the rest."""
    # An even grid, since a patterned shirt would get most of the best corners.
    rows, columns = np.nonzero(background[::SPACING, ::SPACING])
    points = SPACING * np.column_stack([columns, rows]).astype(np.float32)
    if len(points) < LEAST_POINTS:
        return 0.0
    before, after = (np.asarray(cv2.blur(one, (5, 5)), np.uint8) for one in (before, after))  # against noise
    moved, is_found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, points.copy(), minEigThreshold=FLAT)
    shifts = np.hypot(*(moved - points).T)[is_found.ravel() > 0]
    return float(np.quantile(shifts, CALMEST)) if len(shifts) >= LEAST_POINTS else 0.0
