"""The mask on a frame between two that have one, by dense optical flow."""

from typing import NamedTuple

import cv2
import numpy as np

from tracker.features.crops import crop, grey
from tracker.results import Floats, Image
from tracker.segmentation.soft import SURE, SoftMask

SIZE = (192, 192)
GRID = np.indices(SIZE, np.float32)[::-1]


class Outlined(NamedTuple):
    image: Image
    mask: SoftMask


def between(before: Outlined, image: Image, after: Outlined, share: float) -> tuple[SoftMask, float]:
    """The mask `share` of the way from `before` to `after`, and the IoU of what each of them makes of it."""
    if not (before.mask.box.area and after.mask.box.area):
        return (before if share < 0.5 else after).mask, 0.0
    region = before.mask.region.towards(after.mask.region, share)
    centre = before.mask.box.towards(after.mask.box, share).centre
    now = grey(crop(image, region, SIZE))

    def carried(end: Outlined) -> Floats:
        # It is cut with the object where that is expected now, which leaves the flow little to find.
        cut = region.moved(*np.subtract(end.mask.box.centre, centre))
        flow = _flow(now, grey(crop(end.image, cut, SIZE)))
        xs, ys = GRID + flow.transpose(2, 0, 1)
        logits = end.mask.over(cut, SIZE).clip(-SURE, SURE)
        return np.asarray(cv2.remap(logits, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    first, second = carried(before), carried(after)
    both, either = (int(np.count_nonzero(pick(first, second) > 0)) for pick in (np.minimum, np.maximum))
    return SoftMask(region, (1 - share) * first + share * second), both / max(either, 1)


def _flow(start: Image, end: Image) -> Floats:
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    search.setFinestScale(1)
    search.setVariationalRefinementIterations(0)
    return np.asarray(search.calc(start, end, np.empty(0)))
