"""The connected patches of a mask."""

from collections.abc import Iterator

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.results import Image

WORKING_PIXELS = 384 * 288


def working_copy(frame: Image) -> Image:
    """The whole frame at a size that is enough for masks."""
    height, width = frame.shape[:2]
    scale = min(1, (WORKING_PIXELS / (width * height)) ** 0.5)
    return crop(
        frame, Box(0, 0, width, height), (max(1, round(width * scale)), max(1, round(height * scale)))
    )


def blobs(mask: np.ndarray, least_share: float) -> Iterator[tuple[Box, np.ndarray]]:
    """The box and mask of each patch that covers `least_share` of the picture, once specks are gone."""
    cleaned = cv2.medianBlur(mask.astype(np.uint8), 3)
    cleaned = cv2.morphologyEx(cleaned, cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cleaned)
    for label, (x, y, w, h, area) in enumerate(stats.tolist()[1:], 1):
        if area >= least_share * mask.size:
            yield Box(x, y, w, h), labels == label
