"""Anti-aliased, sub-pixel drawing straight onto YUV planes, so that no frame is converted to be drawn on."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.output.lettering import text_mask
from tracker.output.palette import Colour
from tracker.results import Floats, Image
from tracker.video.frame import Planes

BLACK_YUV = (16, 128, 128)
RGB_TO_YUV = np.array([[0.1826, 0.6142, 0.0620], [-0.1006, -0.3386, 0.4392], [0.4392, -0.3989, -0.0403]])
HALO = 0.3  # the opacity of the dark edge that keeps a line visible on any ground
Point = tuple[float, float]


class Canvas:
    def __init__(self, planes: Planes) -> None:
        self.planes = planes
        self.height, self.width = planes.y.shape
        self.line = max(1.5, math.sqrt(self.width * self.height) / 260)
        self.font_size = max(11, round(math.sqrt(self.width * self.height) / 40))

    def outline(self, box: Box, colour: Colour, *, dashed: bool = False, weight: float = 1.0) -> None:
        line = self.line * weight
        radius = min(2 * line, box.w / 4, box.h / 4)
        for xs, ys in self._frame_strips(box, radius + line + 1):
            distance = np.abs(_distance_outside(xs, ys, box, radius))
            ink = (line / 2 + 0.5 - distance).clip(0, 1)
            opacity = np.maximum(ink, HALO * (line / 2 + 1.5 - distance).clip(0, 1))
            if dashed:
                along = np.abs(xs - box.centre[0]) + np.abs(ys - box.centre[1])
                dashes = (np.abs(along % (6 * line) - 3 * line) - 1.1 * line + 0.5).clip(0, 1)
                ink, opacity = ink * dashes, opacity * dashes
            self._paint(int(xs[0]), int(ys[0, 0]), opacity, ink, colour)

    def chip(self, text: str, left: float, bottom: float, colour: Colour, *, dark: bool = False) -> None:
        """Dark text on a rounded patch of the colour, or the reverse; moved to fit in the picture."""
        patch, letters = _chip_masks(text, self.font_size)
        height, width = patch.shape
        x, y = max(0, min(left, self.width - width)), max(0, min(bottom, self.height) - height)
        # Shifted by a fraction of a pixel, the chip glides with its box instead of stepping.
        shift = np.array([[1, 0, x % 2], [0, 1, y % 2]], np.float32)
        size = (width + 3) // 2 * 2, (height + 3) // 2 * 2
        patch, letters = (cv2.warpAffine(mask, shift, size).astype(np.float32) for mask in (patch, letters))
        opacity, ink = (
            (np.maximum(0.72 * patch, letters), letters) if dark else (patch, patch - 0.92 * letters)
        )
        self._paint(int(x // 2 * 2), int(y // 2 * 2), opacity, ink, colour)

    def chip_size(self, text: str) -> tuple[int, int]:
        height, width = _chip_masks(text, self.font_size)[0].shape
        return width, height

    def strokes(self, lines: Sequence[tuple[Point, Point, float]], colour: Colour) -> None:
        """Lines given as start, end and strength from 0 to 1. A line of no length is a dot."""
        ends = np.array([line[:2] for line in lines]).reshape(-1, 2, 2)
        if not len(ends):
            return
        bounds = Box.from_corners(*ends.min((0, 1)) - 2 * self.line, *ends.max((0, 1)) + 2 * self.line)
        left, top, right, bottom = self._even_corners(bounds)
        mask = np.zeros((bottom - top, right - left), np.uint8)
        if not mask.size:
            return
        sixteenths = np.rint((ends - (left + 0.5, top + 0.5)) * 16).astype(int).tolist()
        for (start, end), (_, _, strength) in zip(sixteenths, lines, strict=True):
            cv2.line(mask, start, end, 255 * strength, max(2, round(self.line)), cv2.LINE_AA, shift=4)
        ink = mask / np.float32(255)
        self._paint(left, top, ink, ink, colour)

    def blur(self, box: Box, cells: int = 4) -> None:
        """Replace the box with a smooth field that keeps only `cells` samples across its longer side."""
        left, top, right, bottom = self._even_corners(box)
        for plane, step in self._steps():
            region = plane[top // step : bottom // step, left // step : right // step]
            if region.size:
                rows, columns = region.shape
                coarse = [max(1, round(cells * side / max(rows, columns))) for side in (columns, rows)]
                samples = cv2.resize(region, coarse, interpolation=cv2.INTER_AREA)
                region[:] = cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_LINEAR)

    def dim_outside(self, boxes: Sequence[Box]) -> None:
        """Darken all but a soft pool of light round each box."""
        coarse = 8  # the pools are smooth, so they are worked out on a small grid
        xs, ys = (
            np.arange(0.5, max(1, side / coarse), dtype=np.float32) * coarse
            for side in (self.width, self.height)
        )
        light = np.zeros((len(ys), len(xs)), np.float32)
        for box in boxes:
            across, down = (xs - box.centre[0]) / (box.w / 2), (ys[:, None] - box.centre[1]) / (box.h / 2)
            light = np.maximum(light, ((1.75 - np.hypot(across, down)) / 0.5).clip(0, 1))
        gain = (255 * (0.25 + 0.75 * light * light * (3 - 2 * light))).astype(np.uint8)
        for (plane, _), black in zip(self._steps(), BLACK_YUV, strict=True):
            full = cv2.resize(gain, plane.shape[::-1])
            floor = cv2.convertScaleAbs(full, alpha=-black / 255, beta=black)
            cv2.add(cv2.multiply(plane, full, scale=1 / 255), floor, plane)

    def inset(self, picture: Image, left: float, top: float, side: float) -> None:
        """A small BGR picture, in grey, `side` pixels wide."""
        size = [max(1, round(x / 2)) * 2 for x in (side, side * picture.shape[0] / picture.shape[1])]
        ink = cv2.resize(np.atleast_3d(picture).mean(axis=2), size, interpolation=cv2.INTER_NEAREST) / 255
        self._paint(int(left) // 2 * 2, int(top) // 2 * 2, np.ones_like(ink), ink, (255, 255, 255))

    def _steps(self) -> tuple[tuple[Image, int], ...]:
        return (self.planes.y, 1), (self.planes.u, 2), (self.planes.v, 2)

    def _even_corners(self, box: Box) -> tuple[int, int, int, int]:
        """The whole chroma samples that cover the box's visible part."""
        left, top, right, bottom = box.corners
        x0, x1 = np.clip([left // 2 * 2, -(-right // 2) * 2], 0, self.width)
        y0, y1 = np.clip([top // 2 * 2, -(-bottom // 2) * 2], 0, self.height)
        return int(x0), int(y0), int(x1), int(y1)

    def _frame_strips(self, box: Box, reach: float) -> Iterator[tuple[Floats, Floats]]:
        """Pixel centres of the strips within `reach` of the box's edges; its middle costs nothing."""
        left, top, right, bottom = self._even_corners(box.resized(box.w + 2 * reach, box.h + 2 * reach))
        strips = [(left, top, right, bottom)]
        if min(box.w, box.h) > 16 * reach:
            x0, y0, x1, y1 = self._even_corners(box.resized(box.w - 2 * reach - 4, box.h - 2 * reach - 4))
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

    def _paint(self, left: int, top: int, opacity: NDArray, ink: NDArray, colour: Colour) -> None:
        """Cover the picture with black by `opacity`, of which `ink` is the colour. All edges are even."""
        if left >= self.width or top >= self.height:
            return
        opacity, ink = (mask[: self.height - top, : self.width - left] for mask in (opacity, ink))
        for (plane, step), black, tint in zip(self._steps(), BLACK_YUV, _tints(colour), strict=True):
            if plane is self.planes.u:
                opacity, ink = (cv2.resize(mask, None, fx=0.5, fy=0.5) for mask in (opacity, ink))
            region = plane[top // step :, left // step :][: ink.shape[0], : ink.shape[1]]
            region[:] = region + opacity * (np.float32(black) - region) + ink * tint + 0.5


def _distance_outside(xs: NDArray, ys: NDArray, box: Box, radius: float) -> Floats:
    """Signed distance to a rounded rectangle's edge."""
    across = np.abs(xs - box.centre[0]) - (box.w / 2 - radius)
    down = np.abs(ys - box.centre[1]) - (box.h / 2 - radius)
    return np.sqrt(across.clip(0) ** 2 + down.clip(0) ** 2) + np.maximum(across, down).clip(None, 0) - radius


@lru_cache(256)
def _chip_masks(text: str, size: int) -> tuple[Floats, Floats]:
    letters = np.pad(text_mask(text, size), ((0, 0), (size // 2, size // 2)))
    height, width = letters.shape
    ys, xs = np.ogrid[0.5:height, 0.5:width]
    patch = (0.5 - _distance_outside(xs, ys, Box(0, 0, width, height), size / 3)).clip(0, 1)
    return patch.astype(np.float32), letters


@cache
def _tints(colour: Colour) -> list[float]:
    return (RGB_TO_YUV @ colour).tolist()
