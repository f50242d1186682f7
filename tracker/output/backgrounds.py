"""The looks that change all but the targets: the spotlight and the cut-out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.output.canvas import Canvas, as_levels, halved
from tracker.output.scene import Scene
from tracker.output.silhouettes import matte
from tracker.results import Image
from tracker.styles import Colour
from tracker.video.frame import YUV_BLACK, Planes

GAINS = {"dim": (0.25, 0.25, 0.25), "grey": (0.8, 0, 0)}  # of Y, U and V
SPOTLIGHT_FEATHER, CUTOUT_FEATHER = 1.5, 0.5  # in lines
BLUR_CELLS, BLUR_SIGMA = 240, 2.2  # the cells along the long side of the blur's grid, and its width in cells


def spotlight(canvas: Canvas, scene: Scene, frame: int, background: str) -> Planes:
    sights = scene.on(frame)
    light = matte(canvas, scene, [one for one in sights if one.seen.mask], SPOTLIGHT_FEATHER)
    if boxes := [one.box for one in sights if one.seen.mask is None]:
        light = np.maximum(light, _pools(boxes, scene.size))
    planes = canvas.planes
    if background == "blur":
        return _over(planes, light, _blurred(planes, light))
    faded = [
        cv2.convertScaleAbs(plane, alpha=gain, beta=black * (1 - gain))
        for plane, gain, black in zip(
            (planes.y, planes.u, planes.v), GAINS[background], YUV_BLACK, strict=True
        )
    ]
    return _over(planes, light, faded)


def cutout(canvas: Canvas, scene: Scene, frame: int, colour: Colour | None) -> Planes:
    """On the colour, or with alpha if there is none."""
    planes, alpha = canvas.planes, matte(canvas, scene, scene.on(frame), CUTOUT_FEATHER)
    sources = planes.y, planes.u, planes.v
    if colour:
        flat = [np.full_like(plane, level) for plane, level in zip(sources, canvas.yuv(colour), strict=True)]
        return _over(planes, alpha, flat)
    # What alpha hides is still in the file, so it is wiped.
    half = halved(alpha)
    y, u, v = (
        cast(Image, cv2.copyTo(plane, shown, np.full_like(plane, black)))
        for plane, shown, black in zip(sources, (alpha, half, half), YUV_BLACK, strict=True)
    )
    return replace(planes, y=y, u=u, v=v, alpha=alpha)


def _over(planes: Planes, alpha: Image, background: Sequence[NDArray]) -> Planes:
    """The planes laid over the background, which is drawn on."""
    y, u, v = background
    canvas, half = Canvas(replace(planes, y=y, u=u, v=v)), halved(alpha)
    left, top, width, height = cv2.boundingRect(half)
    if width:
        chroma = np.s_[top : top + height, left : left + width]
        luma = np.s_[2 * top : 2 * (top + height), 2 * left : 2 * (left + width)]
        parts = (planes.y, alpha, luma), (planes.u, half, chroma), (planes.v, half, chroma)
        layers = [cv2.multiply(plane[window], share[window], scale=1 / 255) for plane, share, window in parts]
        canvas.lay(2 * left, 2 * top, alpha[luma], layers)
    return canvas.planes


def _pools(boxes: Sequence[Box], size: tuple[int, int]) -> NDArray:
    """A soft pool of light round each box."""
    coarse = 8  # the pools are smooth, so they are worked out on a small grid
    xs, ys = (np.arange(0.5, max(1, side / coarse), dtype=np.float32) * coarse for side in size)
    light = np.zeros((len(ys), len(xs)), np.float32)
    for box in boxes:
        across, down = (xs - box.centre[0]) / (box.w / 2), (ys[:, None] - box.centre[1]) / (box.h / 2)
        light = np.maximum(light, ((1.75 - np.hypot(across, down)) / 0.5).clip(0, 1))
    return cv2.resize(as_levels(light * light * (3 - 2 * light)), size)


def _blurred(planes: Planes, light: Image) -> list[NDArray]:
    """The targets are left out of the blur, or their colours would glow round them."""
    grid = [max(1, round(BLUR_CELLS * side / max(light.shape))) for side in light.shape[::-1]]

    def coarse(plane: Image) -> NDArray:  # four samples a cell are enough before a blur, and far quicker
        return halved(cv2.resize(plane, (2 * grid[0], 2 * grid[1]))).astype(np.float32)

    weight = 256 - coarse(light)
    total = cv2.GaussianBlur(weight, (0, 0), BLUR_SIGMA)
    return [
        cv2.resize(
            cv2.convertScaleAbs(cv2.GaussianBlur(coarse(plane) * weight, (0, 0), BLUR_SIGMA) / total),
            plane.shape[::-1],
        )
        for plane in (planes.y, planes.u, planes.v)
    ]
