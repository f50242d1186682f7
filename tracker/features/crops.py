"""Resampling a box to a fixed size, which makes a method's cost independent of the clip's size."""

from typing import cast

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.results import Image


def crop(image: Image, box: Box, size: tuple[int, int], fill: int | None = None) -> Image:
    """The box as a picture of `size` (width, height), with sub-pixel accuracy.

    Outside the image it is the grey level `fill`, or the nearest pixel if that is None.
    """
    width, height = size
    if max(box.w / width, box.h / height) > 1.5:
        # Four samples a pixel tame aliasing, at a cost that does not grow with the box.
        doubled = _sample(image, box, 2 * width, 2 * height, fill)
        return cast(Image, cv2.resize(doubled, size, interpolation=cv2.INTER_AREA))
    return _sample(image, box, width, height, fill)


def painted_out(image: Image, box: Box) -> Image:
    """A copy, in which the box is smeared over with the colours round it."""
    left, top, right, bottom = map(round, box.grown(1.1).clipped(image.shape[1], image.shape[0]).corners)
    hole = np.pad(np.ones((7, 7), np.uint8), 1)
    smear = cv2.inpaint(crop(image, box.grown(1.5), (9, 9)), hole, 2, cv2.INPAINT_TELEA)[1:-1, 1:-1]
    painted = image.copy()
    if right > left and bottom > top:
        painted[top:bottom, left:right] = cv2.resize(smear, (right - left, bottom - top))
    return painted


def grey(image: Image) -> Image:
    return cast(Image, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))


def _sample(image: Image, box: Box, width: int, height: int, fill: int | None) -> Image:
    step_x, step_y = box.w / width, box.h / height
    # OpenCV puts a pixel's centre at whole coordinates; boxes put its corner there.
    to_image = np.array([[step_x, 0, box.x + (step_x - 1) / 2], [0, step_y, box.y + (step_y - 1) / 2]])
    sampled = cv2.warpAffine(
        image,
        to_image,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT,
        borderValue=(fill or 0,) * 3,
    )
    return cast(Image, sampled)
