"""Still pictures, and a clip made of a folder of them."""

import re
from collections.abc import Generator
from pathlib import Path
from typing import IO

import av
import numpy as np
import PIL.Image
import PIL.ImageOps
from pillow_heif import register_heif_opener

from tracker.errors import ClipError
from tracker.results import Image
from tracker.video.clip import DEFAULT_RATE, LARGEST_SIDE, Clip

SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "GIF", "TIFF")
BEHIND_TRANSPARENCY = (128, 128, 128, 255)

register_heif_opener()


def picture_paths(folder: Path) -> list[Path]:
    """The folder's pictures, with 2.jpg before 10.jpg. Hidden files and other files are left out."""
    paths = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))


def read_picture(source: Path | IO[bytes], name: str, largest_side: int = LARGEST_SIDE) -> Image:
    """A picture, upright, as a viewer shows it."""
    try:
        with PIL.Image.open(source, formats=FORMATS) as stored:
            if max(stored.size) > largest_side:
                raise ClipError(f"{name} is over {largest_side} pixels a side; shrink it")
            picture = PIL.ImageOps.exif_transpose(stored)
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise ClipError(f"{name} is not a picture that can be read") from error
    if picture.mode.startswith("I;16"):  # Pillow would clip it to white instead of scaling it
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        ground = PIL.Image.new("RGBA", picture.size, BEHIND_TRANSPARENCY)
        picture = PIL.Image.alpha_composite(ground, picture.convert("RGBA"))
    return np.ascontiguousarray(np.asarray(picture.convert("RGB"))[..., ::-1])


class PictureFolder(Clip):
    def __init__(self, path: Path) -> None:
        self._paths = picture_paths(path)
        if not self._paths:
            raise ClipError(f"the folder {path} holds no pictures")
        height, width = read_picture(self._paths[0], self._paths[0].name).shape[:2]
        super().__init__(path, width, height, [n / DEFAULT_RATE for n in range(len(self._paths))])

    def _decode(self, start: int) -> Generator[av.VideoFrame, None, None]:
        for path in self._paths[start:]:
            try:
                picture = read_picture(path, path.name)
            except ClipError as error:
                self.damage = f"{error}; the frames from there on are missing"
                return
            yield av.VideoFrame.from_ndarray(picture, "bgr24")
