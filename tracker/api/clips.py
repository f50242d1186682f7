"""Reading a clip's frames, for a program that tracks them itself."""

import os

from tracker.arguments import checked
from tracker.errors import OptionError
from tracker.video import reading
from tracker.video.arrays import Arrays
from tracker.video.clip import Clip
from tracker.video.reading import ClipLike


@checked
def open_clip(path: ClipLike, *, rate: float | None = None) -> Clip:
    """A video file, a picture, a folder of numbered pictures, or arrays, which come at `rate` a second."""
    if rate is None:
        return reading.open_clip(path)
    if isinstance(path, str | os.PathLike | Clip):
        raise OptionError("only arrays take a rate; to measure a file at another, give fps to measure")
    return Arrays(path, rate)
