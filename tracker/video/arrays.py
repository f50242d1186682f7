"""Frames that a program holds as arrays, and a clip made of them."""

from collections.abc import Generator, Iterable
from pathlib import Path

import av
import numpy as np
from numpy.typing import ArrayLike

from tracker.errors import ClipError, OptionError
from tracker.results import Image
from tracker.video.clip import DEFAULT_RATE, LARGEST_SIDE, Clip
from tracker.video.frame import Picture

Frames = np.ndarray | Iterable[np.ndarray]  # one frame, a stack of them, or any iterable of them

CHANNELS = ((), (1,), (3,), (4,))
MOST_RATE = 100_000


class Arrays(Clip):
    """It keeps every frame, since tracking goes over a clip more than once."""

    def __init__(self, frames: Frames, rate: float = DEFAULT_RATE) -> None:
        check_rate(rate)
        is_one = isinstance(frames, np.ndarray) and frames.shape[2:] in CHANNELS
        self._images: list[Image] = []
        for frame in [frames] if is_one else frames:
            if not isinstance(frame, np.ndarray):  # such as Pillow's, whose channels are in another order
                raise ClipError(f"a frame is an array of BGR or grey pixels; got a {type(frame).__name__}")
            self._images.append(image := as_bgr(frame))
            check_same_size(image, self._images[0].shape)
        if not self._images:
            raise ClipError("there are no frames")
        height, width = self._images[0].shape[:2]
        super().__init__(Path("frames"), width, height, [n / rate for n in range(len(self._images))])

    def _decode(self, start: int) -> Generator[Picture, None, None]:
        for image in self._images[start:]:
            yield Picture(av.VideoFrame.from_ndarray(image, "bgr24"))


def check_rate(rate: float) -> None:
    if not 0 < rate <= MOST_RATE:
        raise OptionError(f"rate is frames a second, above 0 and at most {MOST_RATE}; got {rate!r}")


def check_same_size(image: Image, first: tuple[int, ...]) -> None:
    if image.shape != first:
        raise ClipError("this frame is {1} x {0}, but the first was {4} x {3}".format(*image.shape, *first))


def as_bgr(frame: ArrayLike) -> Image:
    try:
        pixels = np.asarray(frame)
    except ValueError:  # such as the pair that OpenCV's read() returns
        raise ClipError(f"a frame is one array; got a {type(frame).__name__} of unlike parts") from None
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in CHANNELS:
        given = "None" if frame is None else f"{pixels.dtype} of shape {pixels.shape}"
        raise ClipError(f"a frame is a uint8 array of rows x columns x 1, 3 or 4 channels; got {given}")
    if not pixels.size or max(pixels.shape) > LARGEST_SIDE:
        raise ClipError(f"a frame has 1 to {LARGEST_SIDE} pixels a side; got shape {pixels.shape}")
    channels = np.atleast_3d(pixels)
    # A copy, since a tracker may look at this frame again after the caller has drawn on it or reused it.
    return channels.repeat(3, axis=2) if channels.shape[2] == 1 else channels[..., :3].copy()
