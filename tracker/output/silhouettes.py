"""Smooth edges from binary masks.

A blurred mask's level at a pixel tells how far that pixel is from the edge, to a fraction of a pixel. So an
outline or a matte is one look-up table over the blurred mask, and its steps are gone at any scale.
"""

import math
from functools import lru_cache
from statistics import NormalDist

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.output.canvas import Canvas, as_levels
from tracker.output.scene import Scene, Sight
from tracker.results import Image
from tracker.styles import Colour

# For each level of a blurred mask, the distance inside the edge, in sigmas of the blur.
DEPTHS = np.array([-math.inf, *(NormalDist().inv_cdf(level / 255) for level in range(1, 255)), math.inf])
TINT = 0.3  # the opacity of an outline's fill
SHADOW = 0.35  # the opacity of the dark rim that keeps its line visible on any ground
THINNEST_LINE = 0.55  # of the canvas's line, for small targets


def draw_outline(canvas: Canvas, scene: Scene, sight: Sight, colour: Colour) -> None:
    line = max(1.5, canvas.line * min(max(sight.box.side / canvas.line / 40, THINNEST_LINE), 1))
    sigma = 0.75 * line
    left, top, levels = _blurred(canvas, scene, sight, sigma)
    if levels.size:
        opacity, ink = (cv2.LUT(levels, table) for table in _outline_tables(round(line, 1), round(sigma, 1)))
        canvas.paint(left, top, opacity, ink, colour)


def matte(canvas: Canvas, scene: Scene, sights: list[Sight], feather: float) -> Image:
    """How much of each pixel is a target's. The edge fades over `feather` times the canvas's line."""
    sigma = max(1.0, 0.5 * canvas.line, 0.5 * feather * canvas.line)
    union = np.zeros((canvas.height, canvas.width), np.uint8)
    for sight in sights:
        left, top, levels = _blurred(canvas, scene, sight, sigma)
        if levels.size:  # summed before the edge is found, so that no seam shows where two targets touch
            region = union[top:, left:][: levels.shape[0], : levels.shape[1]]
            region[:] = cv2.add(region, levels)
    left, top, width, height = cv2.boundingRect(union)
    if width:
        region = union[top : top + height, left : left + width]
        region[:] = cv2.LUT(region, as_levels(0.5 + DEPTHS * sigma / max(1.5, feather * canvas.line)))
    return union


def _blurred(canvas: Canvas, scene: Scene, sight: Sight, sigma: float) -> tuple[int, int, Image]:
    """The target's mask on the canvas, blurred by `sigma` of its pixels, after its left and top."""
    record, mask = scene.record, _mask_of(scene, sight)
    if not mask:
        return 0, 0, np.zeros((0, 0), np.uint8)
    sigma *= math.sqrt(record.width * record.height / (canvas.width * canvas.height))
    step = max(1, int(sigma / 1.2))  # a wide blur is as good on a coarser grid
    reach = math.ceil(3 * sigma) + step
    left, top = ((start - reach) // step * step for start in (mask.left, mask.top))
    width, height = (math.ceil((side + 2 * reach) / step + 1) * step for side in (mask.width, mask.height))
    levels = np.zeros((height, width), np.uint8)
    levels[mask.top - top :, mask.left - left :][: mask.height, : mask.width] = (
        mask.bits().view(np.uint8) * 255
    )
    # A target goes on beyond the frame, so it has no edge there.
    beyond = np.maximum(0, [-top, top + height - record.height, -left, left + width - record.width]).tolist()
    inside = levels[beyond[0] : height - beyond[1], beyond[2] : width - beyond[3]]
    whole = cv2.copyMakeBorder(inside, beyond[0], beyond[1], beyond[2], beyond[3], cv2.BORDER_REPLICATE)
    coarse = cv2.resize(whole, (width // step, height // step), interpolation=cv2.INTER_AREA)
    blurred = cv2.GaussianBlur(coarse, (0, 0), sigma / step)
    return canvas.resampled(blurred, scene.placed(Box(left, top, width, height)))


def _mask_of(scene: Scene, sight: Sight) -> Mask:
    """Until masks are made, the box stands in."""
    if sight.seen.mask is not None or sight.seen.box is None:
        return sight.seen.mask or Mask()
    left, top, right, bottom = map(
        round, sight.seen.box.clipped(scene.record.width, scene.record.height).corners
    )
    return Mask.of(np.ones((bottom - top, right - left), np.bool_), left, top)


@lru_cache(128)
def _outline_tables(line: float, sigma: float) -> tuple[Image, Image]:
    """Opacity and ink for each level. The line lies mostly outside, so thin parts stay in view."""
    depth = DEPTHS * sigma
    covered = (depth + 0.7 * line + 0.5).clip(0, 1)
    within = (depth - 0.3 * line + 0.5).clip(0, 1)
    ink = covered - (1 - TINT) * within
    shadow = SHADOW * (depth / line + 1.7).clip(0, 1) ** 2 * (1 - covered)
    return as_levels(ink + shadow), as_levels(ink)
