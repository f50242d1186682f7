"""Giving each pixel to one object."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import Floats
from tracker.segmentation.soft import SURE, SoftMask

PART_SHARE = 0.8  # of a mask inside one twice its size, above which it is a part of that object


def apart(masks: Sequence[SoftMask]) -> list[Mask]:
    """A pixel goes to the mask that is surer of it, but a part, such as a face, is cut out of its whole.

    The masks are in pixels, and are changed.
    """
    areas = [np.count_nonzero(mask.logits > 0) for mask in masks]
    by_area = sorted(zip(areas, masks, strict=True), key=lambda pair: pair[0])
    for (area, smaller), (greater_area, greater) in combinations(by_area, 2):
        if (shared := smaller.region.intersection(greater.region)).area:
            small, great = _within(smaller, shared), _within(greater, shared)
            contested = (small > 0) & (great > 0)
            is_part = np.count_nonzero(contested) > PART_SHARE * area and greater_area > 2 * area
            goes_to_small = contested & (is_part | (small > great))
            great[goes_to_small] = small[contested & ~goes_to_small] = -SURE
    return [mask.decided() for mask in masks]


def _within(mask: SoftMask, part: Box) -> Floats:
    left, top, right, bottom = map(int, part.moved(-mask.region.x, -mask.region.y).corners)
    return mask.logits[top:bottom, left:right]
