"""Still pictures, and a clip made of one, or of a folder of them."""

import math
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

import av
import cv2
import numpy as np
import PIL.Image
import PIL.ImageFile
import PIL.ImageOps
from pillow_heif import register_heif_opener

from tracker.errors import ClipError
from tracker.results import Image
from tracker.video.clip import DEFAULT_RATE, LARGEST_SIDE, Clip
from tracker.video.frame import Picture
from tracker.video.suffixes import SUFFIXES, SUFFIXES_OF

DEPTH_SAMPLES = 8  # pictures of a folder that are looked at to tell how many of their bits are used
BEHIND_TRANSPARENCY = (128, 128, 128, 255)
_UNREADABLE = (OSError, ValueError, SyntaxError, cv2.error, PIL.Image.DecompressionBombError)

register_heif_opener()


def picture_paths(folder: Path) -> list[Path]:
    """The folder's pictures, with 2.jpg before 10.jpg. Hidden files and other files are left out."""
    paths = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))


def read_picture(source: Path | IO[bytes], name: str, largest_side: int = LARGEST_SIDE) -> Image:
    """A picture, upright, as a viewer shows it."""
    pixels = _read_deep(source, name, largest_side)
    return _in_8_bits(pixels, _white([pixels]))


def is_still(path: Path) -> bool:
    """A phone's photograph may hold further pictures, such as a depth map, that are no animation."""
    try:
        with PIL.Image.open(path, formats=list(SUFFIXES_OF)) as stored:
            return stored.format in ("MPO", "HEIF") or not getattr(stored, "is_animated", False)
    except _UNREADABLE:
        return False


class Pictures(Clip):
    def __init__(self, path: Path) -> None:
        self._paths = picture_paths(path.absolute()) if path.is_dir() else [path.absolute()]
        if not self._paths:
            raise ClipError(f"the folder {path} holds no pictures")
        first = _read_deep(self._paths[0], self._paths[0].name)
        # One white for all, or the clip would flicker.
        self._white = None if first.dtype == np.uint8 else _white(chain([first], self._samples()))
        height, width = first.shape[:2]
        super().__init__(path, width, height, [n / DEFAULT_RATE for n in range(len(self._paths))])

    def _samples(self) -> Iterator[np.ndarray]:
        for path in self._paths[:: -math.ceil(len(self._paths) / DEPTH_SAMPLES)]:
            with suppress(ClipError):  # it is reported when its turn comes
                yield _read_deep(path, path.name)

    def _decode(self, start: int) -> Generator[Picture, None, None]:
        for path in self._paths[start:]:
            try:
                pixels = _read_deep(path, path.name)
            except ClipError as error:
                self._faults["break"] = f"{error}; the frames from there on are missing"
                return
            image = _in_8_bits(pixels, self._white or _white([pixels]))
            yield Picture(av.VideoFrame.from_ndarray(image, "bgr24"))


def _read_deep(source: Path | IO[bytes], name: str, largest_side: int = LARGEST_SIDE) -> np.ndarray:
    """Upright BGR, with all the bits that were stored."""
    try:
        with PIL.Image.open(source, formats=list(SUFFIXES_OF)) as stored:
            if max(stored.size) > largest_side:
                raise ClipError(f"{name} is over {largest_side} pixels a side; shrink it")
            if (pixels := _deep_colour(stored)) is not None:
                return pixels
            picture = PIL.ImageOps.exif_transpose(stored)
    except _UNREADABLE as error:
        raise ClipError(f"{name} is not a picture that can be read") from error
    if picture.mode.startswith(("I", "F")):  # Pillow would clip it to white instead of scaling it
        return np.dstack([np.nan_to_num(np.asarray(picture), posinf=0)] * 3)
    if picture.has_transparency_data:
        ground = PIL.Image.new("RGBA", picture.size, BEHIND_TRANSPARENCY)
        picture = PIL.Image.alpha_composite(ground, picture.convert("RGBA"))
    return np.asarray(picture.convert("RGB"))[..., ::-1]


def _deep_colour(stored: PIL.ImageFile.ImageFile) -> np.ndarray | None:
    """Of 16-bit RGB, Pillow keeps the upper byte, which is nearly empty if a camera filled only 10 bits."""
    if stored.mode != "RGB" or not any("RGB;16" in str(tile.args) for tile in stored.tile) or not stored.fp:
        return None
    stored.fp.seek(0)
    return cv2.imdecode(np.frombuffer(stored.fp.read(), np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)


def _white(pictures: Iterable[np.ndarray]) -> float:
    """The top of the fewest bits, from 8 up, that hold these pictures. For fractions it is 1."""
    white = 1
    for pixels in pictures:
        brightest = 255 if pixels.dtype == np.uint8 else int(pixels.max())
        if pixels.dtype.kind != "f" or brightest > 1:
            white = max(white, 255, (1 << brightest.bit_length()) - 1)
    return white


def _in_8_bits(pixels: np.ndarray, white: float) -> Image:
    if pixels.dtype != np.uint8:
        pixels = (pixels * np.float32(255 / white)).round().clip(0, 255).astype(np.uint8)
    return np.ascontiguousarray(pixels)
