"""Closing the loop: the recognised category's detector says where the whole object is.

As an object turns or nears, the matcher can settle on the part of it that still resembles the template.
"""

from collections.abc import Sequence

import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import iou, vote
from tracker.network.heads import GREY, PATCH, detect
from tracker.network.kinds import VOC_KINDS
from tracker.results import Image

CELLS, CONTEXT = 14, 3.0
LEAST_SCORE = 0.55
AGREEMENT = 0.55  # IoU


class ShapeCheck:
    def __init__(self) -> None:
        self._is_whole_object: bool | None = None  # the user may have meant only a part

    def whole_object(self, frame: Image, box: Box, kinds: Sequence[str]) -> Box | None:
        """A larger box, if `box` has come to hold only a part of what it held."""
        columns = [VOC_KINDS.index(kind) for kind in kinds if kind in VOC_KINDS]
        if self._is_whole_object is False or not columns:
            return None
        found = _detect_round(frame, box, columns)
        if self._is_whole_object is None:
            self._is_whole_object = found and found.iou(box) > AGREEMENT
        elif found and box.share_inside(found) > 0.85 and found.iou(box) < AGREEMENT + 0.1:
            return found
        return None


def _detect_round(frame: Image, box: Box, columns: list[int]) -> Box | None:
    region = box.resized(*CONTEXT * np.sqrt(np.multiply(box[2:], box.side)))
    region = region.intersection(Box(0, 0, frame.shape[1], frame.shape[0]).grown(1.1))
    if not region.area:
        return None
    width, height = (int(np.clip(round(side / region.side * CELLS), 4, 32)) * PATCH for side in region[2:])
    boxes, scores = detect(crop(frame, region, (width, height), GREY))
    boxes = boxes * np.tile((region.w / width, region.h / height), 2) + (region.x, region.y, 0, 0)
    scores = scores[:, columns].max(axis=1)
    best = (scores * iou(boxes, box) ** 0.25).argmax()
    if scores[best] < LEAST_SCORE:
        return None
    return vote(boxes, best, scores**2)
