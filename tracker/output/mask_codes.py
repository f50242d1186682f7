"""A mask as other tools store it: runs of pixels, or one polygon."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.masks import Bits, Mask


def run_lengths(bits: Bits) -> list[int]:
    """Row by row, by turns off and on. The first run is of pixels that are off, and may be empty."""
    changes = np.flatnonzero(np.diff(bits.ravel(), prepend=False))
    return np.diff(changes, prepend=0, append=bits.size).tolist()


def polygon(mask: Mask) -> NDArray[np.float64]:
    """Through the centres of its edge's pixels. Each part or hole hangs on the rest by a cut of no width."""
    from scipy.spatial import KDTree  # slow to import

    contours, _ = cv2.findContours(mask.bits().astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    points, *others = sorted((contour[:, 0] for contour in contours), key=len, reverse=True)
    for other in others:
        distances, nearest = KDTree(points).query(other)
        entry = distances.argmin()
        cut, loop = nearest[entry], np.roll(other, -entry, axis=0)
        points = np.concatenate([points[: cut + 1], loop, loop[:1], points[cut:]])
    return points + np.array([mask.left + 0.5, mask.top + 0.5])
