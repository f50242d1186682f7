"""The object that a user's box or clicks point out, on one frame."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from tracker.boxes import Box
from tracker.network import sam
from tracker.results import Click, Image
from tracker.segmentation.edges import snapped
from tracker.segmentation.soft import SURE, SoftMask
from tracker.segmentation.views import Reading, View

WIDE_SIDE, CLOSE_SIDE, SECOND_SIDE = 512, 384, 320
ROOM = 0.1  # round a rough box, in its sides, for the parts that it missed
SOLID = 2  # the logit of a pixel that counts towards a mask's size; a mottled mask has few
LEANING = 0.6  # to the whole over a part: the expected IoU that a mask e times as large is worth


def boxed(image: Image, box: Box) -> SoftMask:
    """From two views, leaning to the fuller, since either can leave a hole or miss a thin part."""
    views = View.round(box, image, CLOSE_SIDE), View.round(box.padded(ROOM), image, SECOND_SIDE)
    region, size = views[0].region, (CLOSE_SIDE, CLOSE_SIDE)
    first, second = (view.ask(box)[sam.CLEAR].mask.over(region, size).clip(-SURE, SURE) for view in views)
    return snapped(
        SoftMask(region, (3 * np.maximum(first, second) + np.minimum(first, second)) / 4), image, CLOSE_SIDE
    )


def clicked(image: Image, clicks: Sequence[Click]) -> SoftMask:
    """It is found in the whole frame, and then outlined close up."""
    height, width = image.shape[:2]
    rough = _best(View.round(Box(0, 0, width, height), image, WIDE_SIDE), None, clicks).box
    shown = reduce(Box.hull, [*map(_spot, clicks), *([rough] if rough.area else [])])
    view = View.round(shown.padded(ROOM), image, CLOSE_SIDE)
    return snapped(_best(view, rough if rough.area else None, clicks), image, CLOSE_SIDE)


def _best(view: View, box: Box | None, clicks: Sequence[Click]) -> SoftMask:
    """Of the masks that obey the most clicks, the surest, with a leaning to the whole object."""

    def merit(reading: Reading) -> tuple[int, float]:
        obeyed = sum((reading.mask.over(_spot(click), (1, 1)).item() > 0) == click.is_on for click in clicks)
        return obeyed, reading.iou + LEANING * math.log1p(np.count_nonzero(reading.mask.logits > SOLID))

    readings, is_vague = view.ask(box, clicks), box is None and len(clicks) == 1
    return max(readings[sam.VAGUE] if is_vague else readings, key=merit).mask


def _spot(click: Click) -> Box:
    return Box.from_centre(click.x, click.y, 1, 1)
