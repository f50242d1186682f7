"""Anti-aliased, sub-pixel drawing straight onto YUV planes, so that no frame is converted to be drawn on."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.output import sprites
from tracker.results import Floats, Image
from tracker.styles import Colour
from tracker.video.frame import BT709, YUV_BLACK, Planes

# Red's and blue's shares of luma, by FFmpeg's number for the matrix. The others are BT.601, or close to it.
LUMA_SHARES = {BT709: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
BT601_SHARES = 0.299, 0.114
HALO = 0.3  # the opacity of the dark edge that keeps a line visible on any ground
Point = tuple[float, float]


class Canvas:
    def __init__(self, planes: Planes) -> None:
        self.planes = planes
        self.height, self.width = planes.y.shape
        self._to_yuv = _rgb_to_yuv(planes.colours[0])
        self.line = max(1.5, math.sqrt(self.width * self.height) / 260)
        self.font_size = max(11, round(math.sqrt(self.width * self.height) / 40))

    def outline(self, box: Box, colour: Colour, *, dashed: bool = False, weight: float = 1.0) -> None:
        line = self.line * weight
        radius = min(2 * line, box.w / 4, box.h / 4)
        for xs, ys in self._frame_strips(box, radius + line + 1):
            distance = np.abs(sprites.distance_outside(xs, ys, box, radius))
            ink = (line / 2 + 0.5 - distance).clip(0, 1)
            opacity = np.maximum(ink, HALO * (line / 2 + 1.5 - distance).clip(0, 1))
            if dashed:
                along = np.abs(xs - box.centre[0]) + np.abs(ys - box.centre[1])
                dashes = (np.abs(along % (6 * line) - 3 * line) - 1.1 * line + 0.5).clip(0, 1)
                ink, opacity = ink * dashes, opacity * dashes
            self.paint(int(xs[0]), int(ys[0, 0]), as_levels(opacity), as_levels(ink), colour)

    def chip(self, text: str, left: float, bottom: float, colour: Colour, *, dark: bool = False) -> None:
        """Dark text on a rounded patch of the colour, or the reverse; moved to fit in the picture."""
        width, height = self.chip_size(text)
        place = self.moved_inside(Box(left, bottom - height, width, height))
        self.stamp(sprites.chip(text, height, colour, dark), place)

    def chip_size(self, text: str) -> tuple[float, float]:
        width, height = sprites.chip_shape(text)
        size = min(self.font_size, self.width / width)
        return width * size, height * size

    def moved_inside(self, box: Box) -> Box:
        left, top = max(0, min(box.x, self.width - box.w)), max(0, min(box.y, self.height - box.h))
        return Box(left, top, box.w, box.h)

    def stamp(self, sprite: Image, box: Box, opacity: float = 1.0) -> None:
        """A picture in premultiplied RGBA."""
        left, top, placed = self.resampled(sprite, box)
        if placed.size:
            to_yuv = np.column_stack([self._to_yuv, np.divide(YUV_BLACK, 255)])
            y, u, v, alpha = cv2.split(cv2.transform(placed, opacity * np.vstack([to_yuv, (0, 0, 0, 1)])))
            self.lay(left, top, alpha, (y, halved(u), halved(v)))

    def resampled(self, picture: NDArray, box: Box) -> tuple[int, int, NDArray]:
        """The visible part of a picture stretched over the box, after its left and top.

        It is placed to a fraction of a pixel, so that it glides instead of stepping.
        """
        left, top, right, bottom = self.even_corners(box)
        if right <= left or bottom <= top:
            return left, top, picture[:0]
        across, down = box.w / picture.shape[1], box.h / picture.shape[0]
        placing = [[across, 0, box.x - left + (across - 1) / 2], [0, down, box.y - top + (down - 1) / 2]]
        return left, top, cv2.warpAffine(picture, np.array(placing), (right - left, bottom - top))

    def strokes(self, lines: Sequence[tuple[Point, Point, float]], colour: Colour) -> None:
        """Lines given as start, end and strength from 0 to 1. A line of no length is a dot."""
        ends = np.array([line[:2] for line in lines]).reshape(-1, 2, 2)
        if not len(ends):
            return
        bounds = Box.from_corners(*ends.min((0, 1)) - 2 * self.line, *ends.max((0, 1)) + 2 * self.line)
        left, top, right, bottom = self.even_corners(bounds)
        mask = np.zeros((bottom - top, right - left), np.uint8)
        if not mask.size:
            return
        sixteenths = np.rint((ends - (left + 0.5, top + 0.5)) * 16).astype(int).tolist()
        for (start, end), (_, _, strength) in zip(sixteenths, lines, strict=True):
            cv2.line(mask, start, end, 255 * strength, max(2, round(self.line)), cv2.LINE_AA, shift=4)
        self.paint(left, top, mask, mask, colour)

    def inset(self, picture: Image, left: float, top: float, side: float) -> None:
        """A small BGR picture, in grey, `side` pixels wide."""
        size = [max(1, round(x / 2)) * 2 for x in (side, side * picture.shape[0] / picture.shape[1])]
        grey = np.atleast_3d(picture).mean(axis=2) / 255
        ink = as_levels(cv2.resize(grey, size, interpolation=cv2.INTER_NEAREST))
        self.paint(int(left) // 2 * 2, int(top) // 2 * 2, np.full_like(ink, 255), ink, (255, 255, 255))

    def paint(self, left: int, top: int, opacity: NDArray, ink: NDArray, colour: Colour) -> None:
        """Cover the picture with black by `opacity`, of which `ink` is the colour. All edges are even."""
        opacity, ink = (
            levels[: max(0, self.height - top), : max(0, self.width - left)] for levels in (opacity, ink)
        )
        if opacity.size:
            halves = halved(opacity), halved(ink)
            layers = zip(((opacity, ink), halves, halves), YUV_BLACK, self._to_yuv @ colour, strict=True)
            mixed = [
                cv2.addWeighted(dark, black / 255, lit, tint / 255, 0) for (dark, lit), black, tint in layers
            ]
            self.lay(left, top, opacity, mixed)

    def lay(self, left: int, top: int, alpha: NDArray, premultiplied: Sequence[NDArray]) -> None:
        """Put Y, U and V over the picture."""
        half = ~halved(alpha)
        for (plane, step), layer, kept in zip(
            self._steps(), premultiplied, (~alpha, half, half), strict=True
        ):
            region = plane[top // step :, left // step :][: kept.shape[0], : kept.shape[1]]
            region[:] = cv2.add(cv2.multiply(region, kept, scale=1 / 255), layer)

    def yuv(self, colour: Colour) -> list[int]:
        return np.rint(self._to_yuv @ colour + YUV_BLACK).astype(int).tolist()

    def _steps(self) -> tuple[tuple[Image, int], ...]:
        return (self.planes.y, 1), (self.planes.u, 2), (self.planes.v, 2)

    def even_corners(self, box: Box) -> tuple[int, int, int, int]:
        """The whole chroma samples that cover the box's visible part."""
        left, top, right, bottom = box.corners
        x0, x1 = np.clip([left // 2 * 2, -(-right // 2) * 2], 0, self.width)
        y0, y1 = np.clip([top // 2 * 2, -(-bottom // 2) * 2], 0, self.height)
        return int(x0), int(y0), int(x1), int(y1)

    def _frame_strips(self, box: Box, reach: float) -> Iterator[tuple[Floats, Floats]]:
        """Pixel centres of the strips within `reach` of the box's edges; its middle costs nothing."""
        left, top, right, bottom = self.even_corners(box.resized(box.w + 2 * reach, box.h + 2 * reach))
        strips = [(left, top, right, bottom)]
        if min(box.w, box.h) > 16 * reach:
            x0, y0, x1, y1 = self.even_corners(box.resized(box.w - 2 * reach - 4, box.h - 2 * reach - 4))
            strips = [
                (left, top, right, y0),
                (left, y1, right, bottom),
                (left, y0, x0, y1),
                (x1, y0, right, y1),
            ]
        for x0, y0, x1, y1 in strips:
            if x1 > x0 and y1 > y0:
                yield (
                    np.arange(x0 + 0.5, x1, dtype=np.float32),
                    np.arange(y0 + 0.5, y1, dtype=np.float32)[:, None],
                )


def as_levels(shares: NDArray) -> Image:
    """From 0 to 1, as 0 to 255."""
    return (shares.clip(0, 1) * 255 + 0.5).astype(np.uint8)


def halved(plane: NDArray) -> NDArray:
    """At the size of the chroma planes."""
    return cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@cache
def _rgb_to_yuv(matrix: int) -> NDArray[np.float64]:
    """To limited range, measured from black."""
    red, blue = LUMA_SHARES.get(matrix, BT601_SHARES)
    luma = np.array([red, 1 - red - blue, blue])
    return (
        np.array([219 * luma, 112 * ((0, 0, 1) - luma) / (1 - blue), 112 * ((1, 0, 0) - luma) / (1 - red)])
        / 255
    )
