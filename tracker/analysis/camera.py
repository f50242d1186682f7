"""Whether the camera stands still, from a few frames."""

import math
from itertools import pairwise

import cv2
import numpy as np

from tracker.results import Image, Record
from tracker.tracking.flow import Grey
from tracker.video.clip import Clip

SAMPLES = 8
LEAST_CORNERS = 12  # a plain wall tells nothing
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
    """How far the calmest third of the corners moved: things that were not tracked may carry the rest."""
    before, after = (np.asarray(cv2.blur(one, (5, 5)), np.uint8) for one in (before, after))  # against noise
    corners = cv2.goodFeaturesToTrack(before, 200, 0.01, 12, mask=background)
    if corners is None:
        return 0.0
    moved, is_found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), minEigThreshold=FLAT
    )
    shifts = np.linalg.norm(moved - corners, axis=-1)[is_found > 0]
    return float(np.quantile(shifts, 1 / 3)) if len(shifts) >= LEAST_CORNERS else 0.0
