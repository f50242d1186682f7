"""Small pictures in premultiplied RGBA, made once and then stretched to wherever they go."""

import math
from functools import lru_cache

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.output.lettering import LINE_HEIGHT, text_width, write
from tracker.output.palette import INK
from tracker.results import Floats, Image
from tracker.styles import Colour

PADDING, CORNER = 0.5, 0.45  # in font sizes
DARK_OPACITY = 0.72


def chip_shape(text: str) -> tuple[float, float]:
    """Its width and height, in font sizes."""
    return text_width(text) + 2 * PADDING, LINE_HEIGHT


def chip(text: str, height: float, colour: Colour, dark: bool = False) -> Image:
    """Dark text on a rounded patch of the colour, or the reverse."""
    patch = (*INK, DARK_OPACITY) if dark else (*colour, 1.0)
    return _lettered(text, _font_size(height), colour if dark else INK, patch, PADDING)


def sticker(emoji: str, height: float) -> Image:
    return _lettered(emoji, _font_size(height), INK, (*INK, 0.0), 0.0)


@lru_cache(64)
def pointer(colour: Colour, side: int) -> Image:
    """A triangle that points down, twice as wide as it is tall."""
    ys, xs = np.ogrid[0.5:side, 0.5 : 2 * side]
    return _filled((side - ys - np.abs(xs - side)) / math.sqrt(2) + 0.5, colour)


def distance_outside(xs: NDArray, ys: NDArray, box: Box, radius: float) -> Floats:
    """Signed distance to a rounded rectangle's edge."""
    across = np.abs(xs - box.centre[0]) - (box.w / 2 - radius)
    down = np.abs(ys - box.centre[1]) - (box.h / 2 - radius)
    return np.sqrt(across.clip(0) ** 2 + down.clip(0) ** 2) + np.maximum(across, down).clip(None, 0) - radius


def _font_size(height: float) -> int:
    """The next on a ladder of sizes, so that a label that grows is seldom lettered again."""
    return round(2 ** (math.ceil(2 * math.log2(max(8, 1.2 * height / LINE_HEIGHT))) / 2))


@lru_cache(256)
def _lettered(text: str, size: int, ink: Colour, patch: tuple[int, int, int, float], padding: float) -> Image:
    width, height = (
        max(1, math.ceil((text_width(text, size) + 2 * padding) * size)),
        round(LINE_HEIGHT * size),
    )
    ys, xs = np.ogrid[0.5:height, 0.5:width]
    inside = 0.5 - distance_outside(xs, ys, Box(0, 0, width, height), CORNER * size)
    picture = PIL.Image.fromarray(_filled(inside.clip(0, 1) * patch[3], patch[:3]))
    write(picture, text, padding * size, size, ink)
    return np.asarray(picture)


def _filled(opacity: NDArray, colour: Colour) -> Image:
    return np.rint(opacity.clip(0, 1)[..., None] * (*colour, 255)).astype(np.uint8)
