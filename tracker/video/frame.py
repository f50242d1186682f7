"""One decoded frame, converted only when and as far as it is needed."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from tracker.results import Image

BT709 = 1  # FFmpeg's number for the matrix, the primaries and the transfer alike
FULL_RANGE, LIMITED_RANGE = 2, 1
HDR_TRANSFERS = (16, 18)  # PQ and HLG
TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True)
class Planes:
    """An upright picture in limited-range YUV 4:2:0, as H.264 takes it. It may be drawn on."""

    y: Image
    u: Image
    v: Image
    colours: tuple[int, int, int] = (BT709, BT709, BT709)  # FFmpeg's matrix, primaries and transfer


class Converter:
    """Brings a clip's frames to square pixels and upright. It keeps FFmpeg's tables between frames."""

    def __init__(self, rotation: int) -> None:
        self._turn = TURNS.get(rotation)
        self._sideways = rotation in (90, 270)
        self._to_bgr, self._to_yuv = VideoReformatter(), VideoReformatter()

    def bgr(self, stored: av.VideoFrame, width: int, height: int) -> Image:
        size = self._unturned(width, height)
        converted = self._to_bgr.reformat(_without_hdr(stored, size), *size, "bgr24", threads=1)
        pixels = converted.to_ndarray()
        if stored.interlaced_frame and len(pixels) == stored.height:
            # Its two fields are two moments, and would comb whatever moves.
            pixels = pixels[::2].repeat(2, axis=0)[: stored.height]
        return self._upright(pixels)

    def planes(self, stored: av.VideoFrame, width: int, height: int) -> Planes:
        size = self._unturned(width, height)
        stored = _without_hdr(stored, size)
        converted = self._to_yuv.reformat(
            stored,
            *size,
            "yuv420p",
            # YUV keeps its matrix and its tags, so a player shows it as it showed the source.
            dst_colorspace=None if stored.format.name.startswith("yuv") else BT709,
            src_color_range=FULL_RANGE if stored.format.is_rgb else stored.color_range or LIMITED_RANGE,
            dst_color_range=LIMITED_RANGE,
        )
        y, u, v = (self._upright(_copied(plane)) for plane in converted.planes)
        return Planes(y, u, v, (converted.colorspace, converted.color_primaries, converted.color_trc))

    def _unturned(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self._sideways else (width, height)

    def _upright(self, pixels: np.ndarray) -> Image:
        return np.ascontiguousarray(pixels if self._turn is None else cv2.rotate(pixels, self._turn))


@dataclass(frozen=True)
class Frame:
    number: int
    time: float  # seconds from the clip's first frame
    size: tuple[int, int]  # as a player shows it
    stored: av.VideoFrame
    converter: Converter

    def bgr(self, size: tuple[int, int] | None = None) -> Image:
        return self.converter.bgr(self.stored, *(size or self.size))

    def planes(self, size: tuple[int, int]) -> Planes:
        """Both sides of `size` must be even."""
        return self.converter.planes(self.stored, *size)


def _without_hdr(stored: av.VideoFrame, size: tuple[int, int]) -> av.VideoFrame:
    if stored.color_trc not in HDR_TRANSFERS:
        return stored
    mapper, lock = _tone_mapper(stored.color_trc, stored.width, stored.height, size)
    with lock:
        return mapper.reformat(
            stored,
            *size,
            "yuv420p",
            dst_colorspace=BT709,
            dst_color_primaries=BT709,
            dst_color_trc=BT709,
            src_color_range=stored.color_range or LIMITED_RANGE,
            dst_color_range=LIMITED_RANGE,
        )


@lru_cache(maxsize=4)
def _tone_mapper(*_conversion: object) -> "tuple[VideoReformatter, Lock]":
    """One for each conversion, shared: FFmpeg takes two seconds to build its tables."""
    return VideoReformatter(), Lock()


def _copied(plane: av.video.plane.VideoPlane) -> Image:
    """A copy, because the decoder still predicts later frames from its own buffer."""
    rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)
    return rows[: plane.height, : plane.width].copy()
