"""A patch hides a part of a picture. Its core is fully opaque, and a soft margin lies outside that."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np
from cv2.typing import MatLike

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import Floats, Image
from tracker.video.frame import Planes

SAMPLES = 4  # along the longer side of what it hides, with its margin: two or three for a face
LEAST_CELL = 4  # pixels that one sample stands for
SHAPE_CELLS = 6  # across the soft margin, in the coarse grid on which the shape is worked out
SOLID_YUV = (32, 128, 128)


class Patch(NamedTuple):
    """Its core is all that is within `reach` of the box, or of the mask if it has one."""

    box: Box
    reach: float
    feather: float  # the width of the soft margin
    cell: float  # the side of the area that one sample stands for
    mask: Mask | None = None

    @classmethod
    def around(cls, box: Box, margin: float, feather: float, rounding: float = 0) -> "Patch":
        """`rounding` is the share of the box's shorter side that its corners lose."""
        radius = rounding * min(box.w, box.h) / 2
        inner = box.resized(box.w - 2 * radius, box.h - 2 * radius)
        return cls(inner, radius + margin, feather, (max(box.w, box.h) + 2 * margin) / SAMPLES)

    def shrunk(self, share: float) -> "Patch":
        return self._replace(box=self.box.grown(share), reach=self.reach * share)

    def bounds(self, beyond: float) -> Box:
        grown = 2 * (self.reach + beyond)
        return self.box.resized(self.box.w + grown, self.box.h + grown)

    def holds(self, other: "Patch") -> bool:
        """Whether all of the other's core is in its own."""
        (left, top, right, bottom), (x0, y0, x1, y1) = self.box.corners, other.box.corners
        furthest = math.hypot(max(left - x0, x1 - right, 0), max(top - y0, y1 - bottom, 0))
        return not self.mask and furthest + other.reach <= self.reach

    def opacity(self, window: Box, size: tuple[int, int]) -> Floats:
        """Over a part of the frame, as a picture of this size."""
        columns, rows = (
            min(pixels, math.ceil(side * SHAPE_CELLS / self.feather))
            for pixels, side in zip(size, window[2:], strict=True)
        )
        step = window.w / columns, window.h / rows
        distance = (
            self._distance(window, columns, rows) - self.reach - math.hypot(*step)
        )  # so that the core survives the resizing
        ramp = (1 - distance / self.feather).clip(0, 1).astype(np.float32)
        return cast(Floats, cv2.resize(ramp * ramp * (3 - 2 * ramp), size))

    def _distance(self, window: Box, columns: int, rows: int) -> Floats:
        """From the middle of each cell of the window."""
        if self.mask:
            ys, xs = np.nonzero(self.mask.bits())
            down = ((ys + self.mask.top - window.y) * rows / window.h).astype(int).clip(0, rows - 1)
            across = ((xs + self.mask.left - window.x) * columns / window.w).astype(int).clip(0, columns - 1)
            outside = np.ones((rows, columns), np.uint8)
            outside[down, across] = 0
            cells = cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
            return cast(Floats, cells * min(window.w / columns, window.h / rows))
        x = window.x + np.arange(0.5, columns) * window.w / columns - self.box.centre[0]
        y = window.y + np.arange(0.5, rows)[:, None] * window.h / rows - self.box.centre[1]
        return np.hypot((abs(x) - self.box.w / 2).clip(0), (abs(y) - self.box.h / 2).clip(0))


def paint(planes: Planes, patches: Iterable[Patch], cover: str, frame_size: tuple[int, int]) -> None:
    """The patches are in the pixels of a frame of `frame_size`. The planes may have another size.

    Each is filled from the clear picture, since blurs of blurs turn grey. So the coarsest must go on top.
    """
    needed: list[Patch] = []
    for patch in sorted(patches, key=lambda one: -one.cell):
        if not any(other.holds(patch) for other in needed):
            needed.append(patch)
    layers = [layer for patch in reversed(needed) for layer in _layers(planes, patch, cover, frame_size)]
    for region, samples, opacity in layers:
        region[:] = cv2.blendLinear(FILLS[cover](samples, region.shape[::-1]), region, opacity, 1 - opacity)


def _layers(
    planes: Planes, patch: Patch, cover: str, frame_size: tuple[int, int]
) -> Iterator[tuple[Image, Image, Floats]]:
    """For each plane: the region to paint, all that is kept of it, and the opacity."""
    height, width = planes.y.shape
    x_scale, y_scale = width / frame_size[0], height / frame_size[1]
    patch = patch._replace(feather=max(patch.feather, 1 / x_scale))
    corners = patch.bounds(1.5 * patch.feather).scaled(x_scale, y_scale).clipped(width, height).corners
    # Whole chroma samples.
    left, top = (int(x // 2) * 2 for x in corners[:2])
    right, bottom = (
        min(math.ceil(x / 2) * 2, most) for x, most in zip(corners[2:], (width, height), strict=True)
    )
    if right <= left or bottom <= top:
        return
    size = right - left, bottom - top
    opacity = patch.opacity(Box(left, top, *size).scaled(1 / x_scale, 1 / y_scale), size)
    columns, rows = (max(1, round(side / max(LEAST_CELL, patch.cell * x_scale))) for side in size)
    for plane, step, solid in zip((planes.y, planes.u, planes.v), (1, 2, 2), SOLID_YUV, strict=True):
        region = plane[top // step : bottom // step, left // step : right // step]
        if plane is planes.u:
            opacity = cast(Floats, cv2.resize(opacity, region.shape[::-1]))
        stride = max(1, min(region.shape[0] // rows, region.shape[1] // columns) // 8)  # enough for a mean
        samples = cv2.resize(region[::stride, ::stride], (columns, rows), interpolation=cv2.INTER_AREA)
        yield region, cast(Image, np.full_like(samples, solid) if cover == "solid" else samples), opacity


def _blurred(samples: Image, size: tuple[int, ...]) -> MatLike:
    return cv2.resize(cv2.GaussianBlur(cv2.resize(samples, None, fx=4, fy=4), (5, 5), 0), size)


def _pixelated(samples: Image, size: tuple[int, ...]) -> MatLike:
    return cv2.resize(samples, size, interpolation=cv2.INTER_NEAREST)


FILLS = {"blur": _blurred, "pixels": _pixelated, "solid": _pixelated}
