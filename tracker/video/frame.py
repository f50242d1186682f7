"""One decoded frame, converted only when and as far as it is needed."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from tracker.results import Image
from tracker.video.geometry import Geometry, Size

BT709 = 1  # FFmpeg's number for the matrix, the primaries and the transfer alike
UNSPECIFIED, BT601 = 2, 6  # matrices
FULL_RANGE, LIMITED_RANGE = 2, 1
HDR_TRANSFERS = (16, 18)  # PQ and HLG
YUV_BLACK = (16, 128, 128)


@dataclass(frozen=True)
class Planes:
    """An upright picture in limited-range YUV 4:2:0, as H.264 takes it. It may be drawn on."""

    y: Image
    u: Image
    v: Image
    colours: tuple[int, int, int] = (BT709, BT709, BT709)  # FFmpeg's matrix, primaries and transfer
    alpha: Image | None = None  # as large as `y`, and not premultiplied


class Picture(NamedTuple):
    stored: av.VideoFrame
    pixel_aspect: float = 1


class Converter:
    """Brings a clip's pictures to what a player shows. It keeps FFmpeg's tables between frames."""

    def __init__(self, geometry: Geometry, clip_size: Size) -> None:
        self._geometry, self._clip_size = geometry, clip_size
        self._to_bgr, self._to_yuv = VideoReformatter(), VideoReformatter()

    def bgr(self, picture: Picture, size: Size) -> Image:
        layout = self._geometry.layout(*picture, self._clip_size, size, unit=1)
        stored = _without_hdr(_tagged(picture.stored), layout.scaled)
        pixels = self._to_bgr.reformat(stored, *layout.scaled, "bgr24", threads=1).to_ndarray()
        if stored.interlaced_frame and len(pixels) == picture.stored.height:
            # Its two fields are two moments, and would comb whatever moves.
            pixels = pixels[::2].repeat(2, axis=0)[: stored.height]
        return self._geometry.shown(pixels, layout, black=0)

    def planes(self, picture: Picture, size: Size) -> Planes:
        layout = self._geometry.layout(*picture, self._clip_size, size, unit=2)
        stored = _without_hdr(_tagged(picture.stored), layout.scaled)
        converted = self._to_yuv.reformat(
            stored,
            *layout.scaled,
            "yuv420p",
            # YUV keeps its matrix and its tags, so a player shows it as it showed the source.
            dst_colorspace=None if stored.format.name.startswith("yuv") else BT709,
            src_color_range=FULL_RANGE if stored.format.is_rgb else stored.color_range or LIMITED_RANGE,
            dst_color_range=LIMITED_RANGE,
        )
        y, u, v = (  # copies, because the decoder still predicts later frames from its own buffer
            self._geometry.shown(samples_of(plane).copy(), layout, black)
            for plane, black in zip(converted.planes, YUV_BLACK, strict=True)
        )
        return Planes(y, u, v, (converted.colorspace, converted.color_primaries, converted.color_trc))


@dataclass(frozen=True)
class Frame:
    number: int
    time: float  # seconds from the clip's start
    size: Size  # as a player shows it
    picture: Picture
    converter: Converter

    @property
    def stored(self) -> av.VideoFrame:
        return self.picture.stored

    def bgr(self, size: Size | None = None) -> Image:
        return self.converter.bgr(self.picture, size or self.size)

    def planes(self, size: Size) -> Planes:
        """Both sides of `size` must be even."""
        return self.converter.planes(self.picture, size)


def _tagged(stored: av.VideoFrame) -> av.VideoFrame:
    """Where a picture names no matrix, players go by its size. FFmpeg alone would take BT.601 for all."""
    if stored.colorspace == UNSPECIFIED and not stored.format.is_rgb:
        short, long = sorted((stored.width, stored.height))
        stored.colorspace = BT709 if long >= 1280 or short >= 720 else BT601
    return stored


def _without_hdr(stored: av.VideoFrame, size: Size) -> av.VideoFrame:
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


def samples_of(plane: av.video.plane.VideoPlane) -> Image:
    """A view of FFmpeg's buffer, without its padding."""
    rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)
    return rows[: plane.height, : plane.width]
